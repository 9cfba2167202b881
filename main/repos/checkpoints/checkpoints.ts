import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkpoint } from '../../../shared/changes.ts';
import type { Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Store } from '../../store/store.ts';
import type { Git } from '../git.ts';
import { locateGit } from '../git-location.ts';
import type { Operations } from '../operations.ts';
import { changedByOthers, type TurnWork } from './authorship.ts';
import { sizeOf } from './compaction.ts';
import { type RawChange, rawChanges } from './comparison.ts';
import { RepositoryStores } from './repository-store.ts';
import { type Restored, Restores } from './restores.ts';
import { Retention } from './retention.ts';
import { type Place, Tracks, type SessionCheckout } from './tracks.ts';

interface Dependencies {
  git: Git;
  store: Store;
  operations: Operations;
  clock: Clock;
  log: Log;
  dataFolder: string;
  /** For each repository. */
  mostBytes: () => number;
  onChange: (sessionId: string) => void;
  onRestored: (restored: Restored) => Promise<void>;
}

/** The working tree before and after each turn of each session. */
export class Checkpoints {
  readonly restores: Restores;
  readonly tracks: Tracks;
  readonly #deps: Dependencies;
  readonly #folder: string;
  readonly #retention: Retention;
  /** When each session's open turn began, by the computer's own clock. */
  readonly #began = new Map<string, number>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
    this.#folder = join(deps.dataFolder, 'checkpoints');
    const stores = new RepositoryStores(deps.git, deps.dataFolder);
    this.tracks = new Tracks(stores, this.#folder);
    this.#retention = new Retention({ ...deps, stores });
    this.restores = new Restores({ ...deps, tracks: this.tracks, save: (id, entry) => this.#save(id, entry) });
  }

  /** The first snapshot reads every file, so it is taken while the person types. */
  warm(place: Place): void {
    this.tracks.ifGit(place, ({ tree }) => tree.take()).catch(() => undefined);
  }

  /** Does nothing while a turn is open. Without `work`, all that changes counts as the turn's own. */
  async beginTurn(place: Place, label: string, work?: TurnWork, promptItem?: number): Promise<void> {
    await this.#deps.operations.recovered();
    await this.resumeTurn(place, label, work, promptItem);
  }

  /** As `beginTurn`, for a session that has had one. It takes its place in the session's queue at once. */
  async resumeTurn(place: Place, label: string, work?: TurnWork, promptItem?: number): Promise<void> {
    const { git, clock } = this.#deps;
    await this.tracks.ifGit(place, async ({ tree, repository, track }) => {
      if (track.open) return;
      this.#began.set(place.id, Date.now());
      const [before, branch] = await Promise.all([tree.take(), git.branch(place.folder)]);
      const facts = { id: randomUUID(), label, before, branch, promptItem, at: clock.now(), store: repository.key };
      track.open = await this.#save(place.id, { kind: 'turn', ...facts });
      track.work = work;
      work?.forgetEnded();
    });
  }

  async endTurn(place: Place, endItem: number | undefined): Promise<void> {
    await this.tracks.ifGit(place, async (checkout) => {
      const { tree, repository, track } = checkout;
      const { open } = track;
      track.open = undefined;
      if (!open) return;
      const [after, head] = await Promise.all([tree.take(), this.#deps.git.commitOf(tree.top, 'HEAD')]);
      const changes = await rawChanges(repository.objects, tree.top, { from: open.before, to: after });
      const byOthers = await this.#saveOthersPaths(checkout, place.id, changes);
      await this.#save(place.id, { ...open, after, head, files: changes.length, byOthers, endItem });
      this.#retention.afterGrowth(repository);
    });
  }

  /** For a session that moves to another checkout. Its checkpoints so far can be undone only once it is back. */
  async leave(place: Place, folder: string): Promise<void> {
    const [from, to] = [place.folder, folder].map((each) => (existsSync(each) && locateGit(each)?.top) || each);
    // A worktree that the agent has just removed has no end to record.
    const ended = this.endTurn(place, undefined).catch(() => undefined);
    await this.tracks.leave(place.id, async () => {
      await ended;
      for (const checkpoint of await this.#deps.store.tables.checkpoints.of(place.id)) {
        const own = checkpoint.elsewhere ?? from;
        await this.#save(place.id, { ...checkpoint, elsewhere: own === to ? undefined : own });
      }
    });
  }

  /** What all checkpoints take on the disk, in bytes. */
  size(): Promise<number> {
    return sizeOf(this.#folder);
  }

  /** Removes all of these sessions' checkpoints, and what only they held. */
  async forget(sessionIds: string[]): Promise<void> {
    const { store, onChange } = this.#deps;
    const keys = new Set<string | undefined>();
    for (const id of sessionIds) {
      keys.add(await this.tracks.release(id));
      this.#began.delete(id);
      const all = await store.tables.checkpoints.of(id);
      for (const checkpoint of all) keys.add(checkpoint.store);
      if (all.length > 0) await store.commit((tx) => all.forEach((each) => tx.checkpoints.remove(id, each.id)));
      await rm(this.tracks.releasedFolder(id), { recursive: true, force: true });
      onChange(id);
    }
    await this.#retention.afterRemoval([...keys].filter((key) => key !== undefined));
  }

  async settled(): Promise<void> {
    await this.tracks.settled();
    await this.#retention.settled();
  }

  /** Returns the id of a blob that lists them, if there are any. */
  async #saveOthersPaths(
    { tree, track, repository }: SessionCheckout,
    sessionId: string,
    changes: RawChange[],
  ): Promise<string | undefined> {
    if (!track.work || changes.length === 0) return undefined;
    const began = this.#began.get(sessionId) ?? 0;
    const theirs = this.tracks.others(track, sessionId).flatMap(({ work }) => work?.spans() ?? []);
    const paths = await changedByOthers(
      tree.top,
      changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path)),
      { own: track.work.spans(), ofOtherSessions: theirs.filter(({ to = Infinity }) => to >= began) },
    );
    if (paths.length === 0) return undefined;
    return repository.objects.line(['hash-object', '-w', '--stdin'], { input: paths.join('\0') });
  }

  async #save(sessionId: string, checkpoint: Checkpoint): Promise<Checkpoint> {
    await this.#deps.store.tables.checkpoints.put(sessionId, checkpoint);
    this.#deps.onChange(sessionId);
    return checkpoint;
  }
}
