import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile, Checkpoint, Comparison, FileDiff, Range } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import type { Clock } from '../common/clock.ts';
import { Serial } from '../common/serial.ts';
import type { Store } from '../store/store.ts';
import type { Git } from './git.ts';
import { Snapshots } from './snapshots.ts';

type Place = Pick<Session, 'id' | 'folder'>;

interface Dependencies {
  git: Git;
  store: Store;
  clock: Clock;
  dataFolder: string;
  onChange: (sessionId: string) => void;
}

interface Track {
  serial: Serial;
  snapshots?: Snapshots;
  /** The turn that has not ended. */
  open?: Checkpoint;
}

/** The working tree before and after each turn of each session. One session's steps happen in the order asked for. */
export class Checkpoints {
  readonly #deps: Dependencies;
  readonly #tracks = new Map<string, Track>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The first snapshot reads every file, so it is taken while the person types. */
  warm(place: Place): void {
    this.#ifGit(place, (snapshots) => snapshots.take()).catch(() => undefined);
  }

  /** Does nothing while a turn is open. */
  async beginTurn(place: Place, label: string): Promise<void> {
    await this.#ifGit(place, async (snapshots, track) => {
      track.open ??= await this.#save(place, this.#entry('turn', label, await snapshots.take()));
    });
  }

  async endTurn(place: Place, endItem: number | undefined): Promise<void> {
    await this.#ifGit(place, async (snapshots, track) => {
      const { open } = track;
      track.open = undefined;
      if (!open) return;
      const after = await snapshots.take();
      const { length: files } = await snapshots.compare({ from: open.before, to: after });
      await this.#save(place, { ...open, after, files, endItem });
    });
  }

  /** What one checkpoint's turn changed, or all that has changed since the first. */
  changes(place: Place, id?: string): Promise<Comparison> {
    return this.#inGit(place, async (snapshots) => {
      const all = await this.#deps.store.tables.checkpoints.of(place.id);
      const index = all.findIndex((each) => each.id === id);
      const to = (index < 0 ? undefined : (all[index]?.after ?? all[index + 1]?.before)) ?? (await snapshots.take());
      const range = { from: all[Math.max(0, index)]?.before ?? to, to };
      return { ...range, files: await snapshots.compare(range) };
    });
  }

  diff(place: Place, range: Range, file: Pick<ChangedFile, 'path' | 'oldPath'>): Promise<FileDiff> {
    return this.#inGit(place, (snapshots) => snapshots.diff(range, file));
  }

  /** What undoing a checkpoint, and all after it, would change. */
  preview(place: Place, id: string): Promise<Comparison> {
    return this.#inGit(place, async (snapshots) => {
      const { before: to } = await this.#find(place, id);
      const range = { from: await snapshots.takeBefore(to), to };
      return { ...range, files: await snapshots.compare(range) };
    });
  }

  /** `seen` is the state that the preview started from. The restore is a checkpoint too, stored before any file changes. */
  restore(place: Place, id: string, seen: string): Promise<{ undone: Checkpoint; files: ChangedFile[] }> {
    return this.#inGit(place, async (snapshots) => {
      const undone = await this.#find(place, id);
      const range = { from: await snapshots.takeBefore(undone.before), to: undone.before };
      if (range.from !== seen)
        throw new ProblemError({
          message: 'The files have changed since you looked, so nothing was restored.',
          hint: 'Check the new list.',
        });
      const entry = await this.#save(place, this.#entry('restore', undone.label, range.from));
      await snapshots.restore(range);
      const after = await snapshots.take();
      const files = await snapshots.compare({ from: range.from, to: after });
      await this.#save(place, { ...entry, after, files: files.length });
      return { undone, files };
    });
  }

  async forget(sessionId: string): Promise<void> {
    await this.#trackOf(sessionId).serial.run(() => rm(this.#folderOf(sessionId), { recursive: true, force: true }));
    this.#tracks.delete(sessionId);
  }

  async settled(): Promise<void> {
    await Promise.all([...this.#tracks.values()].map(({ serial }) => serial.settled()));
  }

  #entry(kind: Checkpoint['kind'], label: string, before: string): Checkpoint {
    return { id: randomUUID(), kind, label, before, at: this.#deps.clock.now() };
  }

  async #find({ id: sessionId }: Place, id: string): Promise<Checkpoint> {
    const found = (await this.#deps.store.tables.checkpoints.of(sessionId)).find((each) => each.id === id);
    if (!found) throw new ProblemError({ message: 'That checkpoint does not exist.', hint: 'Choose one in Changes.' });
    return found;
  }

  async #save({ id }: Place, checkpoint: Checkpoint): Promise<Checkpoint> {
    await this.#deps.store.tables.checkpoints.put(id, checkpoint);
    this.#deps.onChange(id);
    return checkpoint;
  }

  #folderOf(sessionId: string): string {
    return join(this.#deps.dataFolder, 'checkpoints', sessionId);
  }

  #trackOf(sessionId: string): Track {
    const track = this.#tracks.get(sessionId) ?? { serial: new Serial() };
    this.#tracks.set(sessionId, track);
    return track;
  }

  #ifGit<T>({ id, folder }: Place, work: (snapshots: Snapshots, track: Track) => Promise<T>): Promise<T | undefined> {
    const { git, dataFolder } = this.#deps;
    const track = this.#trackOf(id);
    return track.serial.run(async () => {
      track.snapshots ??= await Snapshots.open(git, folder, this.#folderOf(id), dataFolder);
      return track.snapshots && work(track.snapshots, track);
    });
  }

  async #inGit<T extends object>(place: Place, work: (snapshots: Snapshots) => Promise<T>): Promise<T> {
    const result = await this.#ifGit(place, work);
    if (result) return result;
    throw new ProblemError({
      message: `There is no git repository at ${place.folder}.`,
      hint: 'Changes and undo need one. If it was a worktree that has been removed, look at its branch.',
    });
  }
}
