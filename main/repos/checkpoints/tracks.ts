import { join } from 'node:path';
import type { Checkpoint } from '../../../shared/changes.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import { Serial } from '../../common/serial.ts';
import type { TurnWork } from './authorship.ts';
import type { ObjectStore } from './object-store.ts';
import type { Checkout, RepositoryStores } from './repository-store.ts';

export type Place = Pick<Session, 'id' | 'folder'>;

export interface Track {
  serial: Serial;
  checkout?: Checkout;
  /** The turn that has not ended. */
  open?: Checkpoint;
  /** What the calls of its latest turn could change. */
  work?: TurnWork;
}

/** `store` also reads what the first release kept for this session. */
export type SessionCheckout = Checkout & { store: ObjectStore; track: Track };

/** Gives each session its turn at its checkout. One session's steps happen in the order asked for. */
export class Tracks {
  readonly #stores: RepositoryStores;
  readonly #folder: string;
  readonly #tracks = new Map<string, Track>();

  constructor(stores: RepositoryStores, folder: string) {
    this.#stores = stores;
    this.#folder = folder;
  }

  /** Where the first release kept a session's snapshots. */
  releasedFolder(sessionId: string): string {
    return join(this.#folder, sessionId);
  }

  others({ checkout }: Track, sessionId: string): Track[] {
    const sharing = [...this.#tracks].filter(([id, track]) => id !== sessionId && track.checkout === checkout);
    return sharing.map(([, track]) => track);
  }

  /** Does nothing outside a git repository. */
  ifGit<T>({ id, folder }: Place, work: (checkout: SessionCheckout) => Promise<T>): Promise<T | undefined> {
    const track = this.#tracks.get(id) ?? { serial: new Serial() };
    this.#tracks.set(id, track);
    return track.serial.run(async () => {
      const checkout = (track.checkout ??= await this.#stores.open(folder, id));
      if (!checkout) return undefined;
      const { tree, repository } = checkout;
      return tree.serial.run(() => repository.lock.shared(() => work(this.#forSession(id, track, checkout))));
    });
  }

  async inGit<T extends object>(place: Place, work: (checkout: SessionCheckout) => Promise<T>): Promise<T> {
    const result = await this.ifGit(place, work);
    if (result) return result;
    throw new ProblemError({
      message: `There is no git repository at ${place.folder}.`,
      hint: 'Changes and undo need one. If it was a worktree that has been removed, look at its branch.',
    });
  }

  /** For work that only reads stored snapshots, and so need not wait for its turn. */
  async reading<T>(place: Place, work: (checkout: SessionCheckout) => Promise<T>): Promise<T> {
    const track = this.#tracks.get(place.id);
    const checkout = track?.checkout
      ? this.#forSession(place.id, track, track.checkout)
      : await this.inGit(place, (opened) => Promise.resolve(opened));
    return checkout.repository.lock.shared(() => work(checkout));
  }

  /** After `work`, the session's next step opens the checkout of whatever folder it then has. */
  leave(sessionId: string, work: () => Promise<void>): Promise<void> {
    const track = this.#tracks.get(sessionId);
    if (!track) return work();
    return track.serial.run(() => {
      track.checkout = track.open = undefined;
      return work();
    });
  }

  /** Returns the key of the store that the session had open. */
  async release(sessionId: string): Promise<string | undefined> {
    const track = this.#tracks.get(sessionId);
    await track?.serial.settled();
    this.#tracks.delete(sessionId);
    track?.checkout?.repository.users.delete(sessionId);
    return track?.checkout?.repository.key;
  }

  async settled(): Promise<void> {
    await Promise.all([...this.#tracks.values()].map(({ serial }) => serial.settled()));
  }

  #forSession(id: string, track: Track, checkout: Checkout): SessionCheckout {
    return { ...checkout, track, store: checkout.repository.objects.alsoReading(this.releasedFolder(id)) };
  }
}
