import { basename, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Push } from '../../shared/contract.ts';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import type { Repo, RepoStatus } from '../../shared/repo.ts';
import { type Clock, Coalescer } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { expandHome, isWithin, kindOfPath, realTarget } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Store } from '../store/store.ts';
import type { Git } from './git.ts';
import { mainCheckoutOf } from './linked-checkouts.ts';
import { findRepositories } from './scan.ts';

const BATCH_MS = 50;
const STATUS_WORKERS = 3;

interface Dependencies {
  git: Git;
  store: Store;
  settings: SettingsFile;
  home: string;
  hasSessions: (path: string) => boolean;
  /** Called each time that git is asked about a repository. */
  onRefresh: (path: string) => Promise<void>;
  clock: Clock;
  log: Log;
  push: (push: Push) => void;
}

const hasGitEntry = async (folder: string): Promise<boolean> => (await kindOfPath(join(folder, '.git'))) !== 'missing';

/** The user's repositories. The list is stored, so that it shows before any scan has run. */
export class RepoList {
  readonly #deps: Dependencies;
  readonly #repos = new Map<string, Repo>();
  readonly #unannounced = new Set<string>();
  readonly #stale = new Set<string>();
  readonly #batch: Coalescer;
  readonly #scans = new Serial();
  #scansWaiting = 0;
  #statusWorkers = 0;
  #closed = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
    this.#batch = new Coalescer(deps.clock, BATCH_MS, () => this.#announce());
  }

  get scanning(): boolean {
    return this.#scansWaiting > 0;
  }

  async open(): Promise<void> {
    for (const repo of await this.#deps.store.tables.repos.all()) this.#repos.set(repo.path, repo);
  }

  close(): void {
    this.#batch.flush();
    this.#closed = true;
  }

  all(): Repo[] {
    return [...this.#repos.values()];
  }

  originOf(path: string): Repo['origin'] | undefined {
    return this.#repos.get(path)?.origin;
  }

  /** Whether a real path lies under a root, an added folder or one that Gatehouse made. */
  async covers(path: string): Promise<boolean> {
    const own = this.all().filter((repo) => repo.origin !== 'root');
    return [...own.map((repo) => repo.path), ...(await this.#roots())].some((folder) => isWithin(folder, path));
  }

  /** Adds a repository, or a folder of repositories as a root. Returns the repository to show, if it is one. */
  async add(given: string): Promise<string | undefined> {
    const { git, settings, home } = this.#deps;
    const path = await realTarget(given);
    const kind = await kindOfPath(path);
    if (kind !== 'folder') {
      const message = kind === 'missing' ? `${given} does not exist.` : `${given} is a file, not a folder.`;
      throw new ProblemError({ message, hint: 'Choose a repository, or a folder that holds repositories.' });
    }
    if (this.#repos.has(path)) return path;
    if (await hasGitEntry(path)) {
      const main = await this.#listedAs(path, () => Promise.resolve(false));
      return this.#repos.has(main.path) ? main.path : this.adopt(main.path, 'added', main.name);
    }
    if (!(await findRepositories(path).next()).done) {
      if (!(await this.#roots()).includes(path)) await settings.change(['roots'], [...settings.values.roots, path]);
      void this.rescan();
      return undefined;
    }
    const top = await git.topLevel(path).then((found) => found && realTarget(found));
    const repository = top && top !== (await realTarget(home)) ? top : path;
    return this.#repos.has(repository) ? repository : this.adopt(repository, 'added');
  }

  adopt(path: string, origin: Repo['origin'], name = basename(path) || path): string {
    this.#put({ path, name, origin });
    this.#batch.flush();
    this.refresh([path]);
    return path;
  }

  remove(path: string): void {
    this.#repos.delete(path);
    this.#touch(path);
  }

  rescan(): Promise<void> {
    this.#scansWaiting++;
    this.#batch.request();
    return this.#scans
      .run(() => this.#scan())
      .catch((error) => this.#deps.log.error('The scan failed', error))
      .finally(() => {
        this.#scansWaiting--;
        this.#batch.request();
      });
  }

  /** Asks git about these repositories, a few at a time. */
  refresh(paths: string[]): void {
    if (this.#closed) return;
    for (const path of paths) if (this.#repos.has(path)) this.#stale.add(path);
    while (this.#statusWorkers < Math.min(STATUS_WORKERS, this.#stale.size)) void this.#refreshStale();
  }

  #roots(): Promise<string[]> {
    const { settings, home } = this.#deps;
    return Promise.all(settings.values.roots.map((root) => realTarget(resolve(home, expandHome(root, home)))));
  }

  /** A worktree is listed under its main checkout, if that is one of the user's. One that has had sessions by itself stays. */
  async #listedAs(checkout: string, mayList: (main: string) => Promise<boolean>): Promise<Pick<Repo, 'path' | 'name'>> {
    const main = await mainCheckoutOf(checkout, (path) => this.#repos.has(path));
    if (isWithin(checkout, main.path)) return main;
    const joins = !this.#deps.hasSessions(checkout) && (this.#repos.has(main.path) || (await mayList(main.path)));
    return joins ? main : { path: checkout, name: basename(checkout) };
  }

  async #scan(): Promise<void> {
    const found = new Set<string>();
    for (const root of await this.#roots()) {
      if ((await kindOfPath(root)) !== 'folder') {
        const problem = {
          message: `The root folder ${root} does not exist.`,
          hint: 'Correct or remove it in Settings.',
        };
        this.#deps.push({ kind: 'problem', problem });
      }
      for await (const checkout of findRepositories(root)) {
        const { path, name } = await this.#listedAs(checkout, (main) => this.covers(main));
        if (this.#closed) return;
        found.add(path);
        if (!this.#repos.has(path)) this.#put({ path, name, origin: 'root' });
      }
    }
    for (const { path, origin } of this.all()) {
      if (origin === 'added' || found.has(path)) continue;
      // A repository that was moved stays listed while it has sessions, which say what happened.
      const missing = (await kindOfPath(path)) === 'missing';
      const gone = origin === 'demo' ? missing : !(missing && this.#deps.hasSessions(path));
      if (gone) this.remove(path);
    }
  }

  async #refreshStale(): Promise<void> {
    this.#statusWorkers++;
    for (const path of this.#stale) {
      if (this.#closed) break;
      this.#stale.delete(path);
      const status = await this.#statusOf(path);
      if (status.kind === 'git' && !this.#closed)
        this.#deps
          .onRefresh(path)
          .catch((error) => this.#deps.log.warn(`Could not list the worktrees of ${path}`, error));
      const repo = this.#repos.get(path);
      if (repo && !isDeepStrictEqual(repo.status, status)) this.#put({ ...repo, status });
    }
    this.#statusWorkers--;
  }

  async #statusOf(path: string): Promise<RepoStatus> {
    if ((await kindOfPath(path)) !== 'folder') return { kind: 'missing' };
    if (!(await hasGitEntry(path))) return { kind: 'plain' };
    return this.#deps.git
      .status(path)
      .catch((error): RepoStatus => ({ kind: 'unreadable', message: messageOf(error) }));
  }

  #put(repo: Repo): void {
    this.#repos.set(repo.path, repo);
    this.#touch(repo.path);
  }

  #touch(path: string): void {
    this.#unannounced.add(path);
    this.#batch.request();
  }

  #announce(): void {
    if (this.#closed) return;
    const { store, push, log } = this.#deps;
    const paths = [...this.#unannounced];
    this.#unannounced.clear();
    const changed = paths.flatMap((path) => this.#repos.get(path) ?? []);
    const removed = paths.filter((path) => !this.#repos.has(path));
    push({ kind: 'repos', changed, removed, scanning: this.scanning });
    const stored = store.commit((tx) => {
      for (const repo of changed) tx.repos.put(repo);
      for (const path of removed) tx.repos.remove(path);
    });
    stored.catch((error) => log.error('Could not store the repository list', error));
  }
}
