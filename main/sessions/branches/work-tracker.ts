import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { currentSessions, type Session } from '../../../shared/session.ts';
import { isOpen, type PullRequest, type Work } from '../../../shared/ship.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import { Serial } from '../../common/serial.ts';
import type { Git } from '../../repos/git.ts';
import type { PullRequests } from '../../repos/github/pull-requests.ts';
import { readWork } from '../../repos/work.ts';
import type { Store } from '../../store/store.ts';
import type { Supervisor } from '../supervisor.ts';
import { pollDelay } from './poll-pace.ts';
import { type KnownPull, summaryOf } from './pull-summary.ts';

/** A look at a session asks git, and GitHub, no more often than this. */
const GIT_FRESH_MS = 2000;
const GITHUB_FRESH_MS = 20_000;
const MOST_SETTLED = 2000;

interface Dependencies {
  supervisor: Supervisor;
  git: Git;
  pulls: PullRequests;
  store: Store;
  clock: Clock;
  log: Log;
  recordedBase: (folder: string) => string | undefined;
}

interface Tracked {
  openedAt: number;
  gitAt: number;
  githubAt: number;
  head?: string;
  cancelPoll?: Cancel;
}

/** Keeps each session's `work` and `pull` up to date while it is in use. Both are stored, so a start waits for neither. */
export class WorkTracker {
  readonly #deps: Dependencies;
  readonly #tracked = new Map<string, Tracked>();
  /** One at a time, so that an overview of many sessions does not crowd out the agents. */
  readonly #gitReads = new Serial();
  readonly #githubReads = new Serial();
  readonly #pullWrites = new Serial();
  #phase: 'new' | 'started' | 'closed' = 'new';

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Until this is called, nothing is read unasked. */
  start(): void {
    if (this.#phase !== 'new') return;
    this.#phase = 'started';
    for (const { id, pull } of this.#deps.supervisor.all()) if (pull) this.#schedule(id);
  }

  /** By a turn or an undo. */
  filesChanged(id: string): void {
    if (this.#phase === 'started') this.changed(id);
  }

  /** The folder or its remote has just changed. */
  changed(id: string): void {
    Object.assign(this.#of(id), { gitAt: -Infinity, githubAt: -Infinity });
    void this.look(id);
  }

  /** Reads what is not fresh. It never rejects, since the last answer stays on screen. */
  async look(id: string, opened = false): Promise<void> {
    const { clock, log } = this.#deps;
    const tracked = this.#of(id);
    if (opened) tracked.openedAt = clock.now();
    try {
      if (this.#isCurrent(id) && clock.now() - tracked.gitAt > GIT_FRESH_MS) await this.readWork(id);
    } catch (error) {
      log.debug(`A session's folder could not be read: ${messageOf(error)}`);
    }
    if (clock.now() - tracked.githubAt > GITHUB_FRESH_MS) await this.#poll(id);
  }

  readWork(id: string): Promise<void> {
    const { git, clock } = this.#deps;
    const tracked = this.#of(id);
    tracked.gitAt = clock.now();
    return this.#gitReads.run(async () => {
      const session = this.#session(id);
      if (!session) return;
      const known = session.pull && (await this.known(session.pull.url))?.pull;
      const facts = { base: this.baseOf(session), before: session.work, pullHead: known?.head };
      const found = await readWork(git, session.folder, facts);
      tracked.head = found?.head;
      if (!found) return this.#change(id, { work: session.work && withoutFolder(session.work) });
      const { work, head = '' } = found;
      const pull = this.#session(id)?.pull;
      const onItsBranch = pull?.branch === work.branch;
      // After a squash the base has none of the branch's commits, so only GitHub knows that they are merged.
      if (pull?.state === 'merged' && onItsBranch)
        work.merged ||= (await this.known(pull.url))?.pull.commits.includes(head);
      // An open one is still followed while the folder is on another branch.
      await this.#change(id, onItsBranch || isOpen(pull) ? { work } : { work, pull: undefined });
    });
  }

  /** Asks GitHub about the pull request at `url`, or else the session's own. A failure marks that one as stale. */
  async readPull(id: string, url?: string): Promise<void> {
    const { pulls, clock } = this.#deps;
    this.#of(id).githubAt = clock.now();
    let lasting = false;
    try {
      const session = this.#session(id);
      if (!session) return;
      const { pull: before, work, folder } = session;
      const following = isOpen(before) ? before?.url : undefined;
      const seeks = this.#mayHavePull(session) && (!following || before?.branch !== work?.branch);
      const address = url ?? (seeks ? await pulls.find(folder) : undefined) ?? following;
      if (!address) return;
      const pull = await pulls.read(address);
      const isKnown = address === before?.url;
      // A branch's name can be used again, and gh then finds the pull request of its namesake.
      if (!url && !isKnown && !isOpen(pull) && !pull.commits.includes(this.#of(id).head ?? '')) return;
      await this.#store(id, pull.url, (known) => ({ pull, settled: known?.settled ?? [] }));
      if (!isKnown || pull.state === 'merged') await this.readWork(id);
    } catch (error) {
      lasting = error instanceof ProblemError && error.problem.lasting === true;
      const pull = this.#session(id)?.pull;
      if (pull && isOpen(pull)) await this.#change(id, { pull: { ...pull, stale: messageOf(error) } });
      throw error;
    } finally {
      // What only the person can cure is tried again at their next look.
      if (lasting) this.#of(id).cancelPoll?.();
      else this.#schedule(id);
    }
  }

  /** The base that was chosen for a session's branch, if one was. An open pull request has the last word. */
  baseOf({ folder, pull, work }: Session): string | undefined {
    return isOpen(pull) && pull?.branch === work?.branch ? pull?.base : this.#deps.recordedBase(folder);
  }

  async known(url: string): Promise<KnownPull | undefined> {
    return ((await this.#deps.store.tables.appState.get(`pull:${url}`)) as KnownPull | null) ?? undefined;
  }

  /** These checks and comments are no longer news. */
  settle(id: string, pull: PullRequest, keys: string[]): Promise<void> {
    return this.#store(id, pull.url, (known) => ({
      pull: known?.pull ?? pull,
      settled: [...new Set([...(known?.settled ?? []), ...keys])].slice(-MOST_SETTLED),
    }));
  }

  async close(): Promise<void> {
    this.#phase = 'closed';
    for (const { cancelPoll } of this.#tracked.values()) cancelPoll?.();
    await Promise.all([this.#deps.pulls.abort(), this.#gitReads.settled(), this.#pullWrites.settled()]);
  }

  #of(id: string): Tracked {
    const tracked = this.#tracked.get(id) ?? { openedAt: 0, gitAt: -Infinity, githubAt: -Infinity };
    this.#tracked.set(id, tracked);
    return tracked;
  }

  /** Nothing once it has been deleted, or the app is quitting. */
  #session(id: string): Session | undefined {
    const { supervisor } = this.#deps;
    return this.#phase !== 'closed' && supervisor.has(id) ? supervisor.session(id) : undefined;
  }

  /** An earlier session keeps the branch that it had, whatever has become of its folder since. */
  #isCurrent(id: string): boolean {
    return currentSessions(this.#deps.supervisor.all()).has(id);
  }

  /** Whether the branch has been pushed, so that the agent or the person may have opened a pull request elsewhere. */
  #mayHavePull({ id, work }: Session): boolean {
    if (!work?.branch || work.branch === work.base || work.merged) return false;
    return work.published === true && this.#isCurrent(id);
  }

  async #poll(id: string): Promise<void> {
    const { clock, log } = this.#deps;
    const session = this.#session(id);
    if (!session || session.archived || !(isOpen(session.pull) || this.#mayHavePull(session))) return;
    this.#of(id).githubAt = clock.now();
    await this.#githubReads
      .run(() => this.readPull(id))
      .catch((error) => log.debug(`A pull request could not be read: ${messageOf(error)}`));
  }

  #schedule(id: string): void {
    const { clock } = this.#deps;
    const tracked = this.#of(id);
    tracked.cancelPoll?.();
    const session = this.#session(id);
    const delay = session && pollDelay(session, clock.now() - Math.max(session.updatedAt, tracked.openedAt));
    tracked.cancelPoll = delay ? clock.after(delay, () => void this.#poll(id)) : undefined;
  }

  /** Every session that shares the pull request is told. */
  #store(id: string, url: string, edit: (known?: KnownPull) => KnownPull): Promise<void> {
    const { store, supervisor, clock } = this.#deps;
    return this.#pullWrites.run(async () => {
      if (!this.#session(id)) return;
      const stored = await this.known(url);
      const known = edit(stored);
      if (!isSame(known, stored)) await store.tables.appState.put(`pull:${url}`, known);
      const sharing = supervisor.all().filter((each) => each.id === id || each.pull?.url === url);
      for (const { id: each, createdAt, pull, work } of sharing) {
        const before = pull?.url === url ? pull : undefined;
        const branch = before?.branch ?? work?.branch;
        await this.#change(each, { pull: summaryOf(known, { createdAt, before, branch }, clock.now()) });
      }
    });
  }

  async #change(id: string, change: Pick<Session, 'work' | 'pull'>): Promise<void> {
    const session = this.#session(id);
    const changed = (['work', 'pull'] as const).some((key) => key in change && !isSame(change[key], session?.[key]));
    if (session && changed) await this.#deps.supervisor.change(id, change);
  }
}

/** As stored, where a field that is undefined is absent. */
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** What is still true once the folder has gone. */
function withoutFolder({ branch, base, merged }: Work): Work {
  const diff = { files: 0, added: 0, removed: 0 };
  return { branch, base, diff, uncommitted: 0, conflicts: 0, commits: 0, behindBase: 0, merged };
}
