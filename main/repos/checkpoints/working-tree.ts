import { mkdir, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { ProblemError } from '../../../shared/problem.ts';
import { forEachYielding } from '../../common/batches.ts';
import { isWithin, withForwardSlashes } from '../../common/paths.ts';
import { Serial } from '../../common/serial.ts';
import { locateGit } from '../git-location.ts';
import { type Git, split } from '../git.ts';
import { examine, forget } from './examine.ts';
import type { LargeFiles } from './large-files.ts';
import type { ObjectStore } from './object-store.ts';
import { foldersAbove, type RawPath, rawPath, shownPath } from './raw-path.ts';
import { emptyMemory, readMemory, type ScanMemory, writeMemory } from './scan-memory.ts';
import { EXTERNAL, writeSnapshot } from './snapshot.ts';

/** git lists a nested repository's files only once the index has an entry in it. */
const SEED = '.gatehouse-seed';

export interface WorkingTreeParts {
  git: Git;
  store: ObjectStore;
  large: LargeFiles;
  top: string;
  /** Where its index is kept. */
  folder: string;
  dataFolder: string;
  /** The options that make `git ls-files` ignore what the repository does. */
  excludes: () => Promise<string[]>;
  usesLfs: () => Promise<boolean>;
}

/** git lists a folder that holds only ignored files, and those files too. Such a folder is not ignored itself. */
function withoutParents(entries: RawPath[]): RawPath[] {
  const parents = new Set(entries.flatMap((entry) => foldersAbove(entry.replace(/\/$/, ''))));
  return entries.filter((entry) => !parents.has(entry.slice(0, -1)) || !entry.endsWith('/'));
}

/** Takes the snapshots of one checkout, for all of its sessions. It runs no git in a nested repository. */
export class WorkingTree {
  readonly top: string;
  readonly serial = new Serial();
  readonly #parts: WorkingTreeParts;
  readonly #index: string;
  #memory?: ScanMemory;
  #fresh: RawPath[] = [];

  constructor(parts: WorkingTreeParts) {
    this.#parts = parts;
    this.top = parts.top;
    this.#index = join(parts.folder, 'index');
  }

  /** Stores the files as they are. Ignored ones are left out, unless the repository tracks them or they are in `also`. */
  async take(also: RawPath[] = []): Promise<string> {
    const retry = (error: unknown): Promise<string> => {
      if (!(error instanceof ProblemError) && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return this.#take(also);
    };
    // A file can change while it is read. And the index can name a borrowed object that has gone, so the last try
    // starts from nothing.
    return this.#take(also)
      .catch(retry)
      .catch((error) => this.#reset().then(() => retry(error)));
  }

  async #reset(): Promise<ScanMemory> {
    await rm(this.#index, { force: true });
    return (this.#memory = emptyMemory(this.top));
  }

  async #take(also: RawPath[]): Promise<string> {
    const { store, git, folder } = this.#parts;
    await mkdir(folder, { recursive: true });
    await rm(`${this.#index}.lock`, { force: true });
    const memory = (this.#memory ??= (await readMemory(folder)) ?? (await this.#reset()));
    const excludes = await this.#parts.excludes();
    const [changed, untracked, nowIgnored, tracked] = await Promise.all([
      this.#list(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty']),
      this.#list(['ls-files', '-z', '--others', ...excludes]),
      this.#list(['ls-files', '-z', '--cached', '--ignored', ...excludes]),
      git.exec(this.top, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], { encoding: 'latin1' }),
    ]);
    const forced = new Set([...split(tracked.stdout), ...also]);
    const dropped = new Set(nowIgnored.filter((path) => !forced.has(path)));
    for (const path of dropped) forget(memory, path);

    const suspects = [changed, untracked, [...forced], this.#fresh, [...memory.external.keys()]].flat();
    let fresh: RawPath[] = [];
    const opened = new Set<RawPath>();
    for (let paths = suspects, removed = dropped; paths.length + removed.size > 0; removed = new Set()) {
      const round = await this.#update(paths, removed, memory, opened);
      fresh = fresh.concat(round.fresh);
      if (!round.listAgain) break;
      paths = [...(await this.#list(['ls-files', '-z', '--others', ...excludes])), ...round.seeds];
    }
    this.#fresh = fresh;

    const [tree, ignored, empty] = await Promise.all([
      store.line(['write-tree'], this.#call()),
      this.#list(['ls-files', '-z', '--others', '--ignored', '--directory', ...excludes]),
      this.#list(['ls-files', '-z', '--others', '--directory', ...excludes]),
    ]);
    const latest = await writeSnapshot(store, tree, {
      usual: memory.usual ?? 0o644,
      permissions: [...memory.permissions].sort(([a], [b]) => (a < b ? -1 : 1)),
      ignored: withoutParents(ignored),
      emptyFolders: empty.filter((path) => path.endsWith('/')),
    });
    if (latest !== memory.latest) await writeMemory(folder, Object.assign(memory, { latest }));
    return latest;
  }

  /** `listAgain` when git could not yet see into some folder. */
  async #update(
    listed: RawPath[],
    removed: Set<RawPath>,
    memory: ScanMemory,
    opened: Set<RawPath>,
  ): Promise<{ fresh: RawPath[]; seeds: RawPath[]; listAgain: boolean }> {
    const { store, large, dataFolder } = this.#parts;
    const ours = isWithin(this.top, dataFolder) && rawPath(`${withForwardSlashes(relative(this.top, dataFolder))}/`);
    const files = new Set<RawPath>();
    const nested: RawPath[] = [];
    await forEachYielding(listed, (path) => {
      if (removed.has(path) || (ours && path.startsWith(ours))) return;
      if (!path.endsWith('/')) files.add(path);
      else if (!opened.has(path) && !this.#isOwnWorktree(path)) nested.push(path);
    });
    for (const path of nested) opened.add(path);
    const seeds = nested.map((path) => path + SEED);

    const { plain, external, gone, fresh } = await examine([...files], memory, {
      large,
      inLfs: (paths) => this.inLfs(paths),
    });
    const none = large.unsaved('');
    const lines = [
      ...[...removed, ...gone].map((path) => `0 ${none}\t${path}\0`),
      ...external.map(([path, id]) => `${EXTERNAL} ${id}\t${path}\0`),
      ...seeds.map((path) => `100644 ${none}\t${path}\0`),
    ];
    if (lines.length > 0) await store.run(['update-index', '-z', '--index-info'], this.#call(lines.join('')));
    const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    if (plain.length > 0) await store.run(add, this.#call(`${plain.join('\0')}\0`));
    // A folder that took a file's place was hidden by that file's entry.
    return { fresh, seeds, listAgain: seeds.length > 0 || gone.some((path) => !path.endsWith(SEED)) };
  }

  /** Another checkout of the same repository, which has snapshots of its own. */
  #isOwnWorktree(folder: RawPath): boolean {
    return locateGit(join(this.top, shownPath(folder)))?.common === locateGit(this.top)?.common;
  }

  async inLfs(paths: RawPath[]): Promise<Set<RawPath>> {
    const found = new Set<RawPath>();
    if (paths.length === 0 || !(await this.#parts.usesLfs())) return found;
    const { stdout } = await this.#parts.git.exec(this.top, ['check-attr', '-z', '--stdin', 'filter'], {
      input: `${paths.join('\0')}\0`,
      encoding: 'latin1',
    });
    await forEachYielding(stdout.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g), ([, path = '', filter]) => {
      if (filter === 'lfs') found.add(path);
    });
    return found;
  }

  #list(args: string[]): Promise<RawPath[]> {
    return this.#parts.store.list(args, this.#call());
  }

  #call(input?: string): { top: string; index: string; input?: string } {
    return { top: this.top, index: this.#index, input };
  }
}
