import type { Session } from '../../../shared/session.ts';
import type { Item } from '../../../shared/transcript.ts';
import { type Clock, Coalescer } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Store, Write } from '../../store/store.ts';
import type { Feed } from './feed.ts';
import { toStored } from './items.ts';

const UNFINISHED_TEXT_MS = 1000;
/** Long enough that a call's row and its decision usually share one transaction. */
const SOON_MS = 50;

export type NewItem<T extends Item = Item> = T extends Item ? Omit<T, 'seq' | 'at'> : never;

export interface JournalServices {
  store: Store;
  feed: Feed;
  clock: Clock;
  log: Log;
}

/** The commits that were asked for while another was in flight. They share one transaction. */
interface Batch {
  writes: Write[];
  done: PromiseWithResolvers<void>;
}

/**
 * A session's row and transcript. Changes reach the window at once, and the disk in groups. Only one transaction is
 * in flight at a time, so whatever a failed one held is part of the next, and writes keep their order.
 */
export class Journal {
  readonly #services: JournalServices;
  readonly #unsaved = new Map<number, Item>();
  readonly #soon: Coalescer;
  readonly #eventually: Coalescer;
  #session: Session;
  #sessionUnsaved = false;
  #nextSeq: number;
  /** Writes that can wait or that failed. They go with the next transaction. */
  #deferred: Write[] = [];
  #nextBatch?: Batch;
  #writing = false;
  /** Updates for the window that wait until the current save has ended. */
  #withheld?: (() => void)[];

  constructor(services: JournalServices, session: Session, itemCount: number) {
    this.#services = services;
    this.#session = session;
    this.#nextSeq = itemCount;
    this.#soon = new Coalescer(services.clock, SOON_MS, () => void this.save());
    this.#eventually = new Coalescer(services.clock, UNFINISHED_TEXT_MS, () => void this.save());
  }

  get session(): Session {
    return this.#session;
  }

  get itemCount(): number {
    return this.#nextSeq;
  }

  patch(change: Partial<Session>): void {
    if (Object.entries(change).every(([key, value]) => this.#session[key as keyof Session] === value)) return;
    const isActivity = (change.doing ?? change.turnStartedAt ?? change.turns) !== undefined;
    this.#session = { ...this.#session, ...change, ...(isActivity && { updatedAt: this.#services.clock.now() }) };
    this.#sessionUnsaved = true;
    this.#show(() => this.#services.feed.sessionChanged(this.#session));
    this.#soon.request();
  }

  append<T extends Item>(item: NewItem<T>): T {
    return this.#changed({ ...item, seq: this.#nextSeq++, at: this.#services.clock.now() } as unknown as T, true);
  }

  replace<T extends Item>(item: T): T {
    return this.#changed(item, false);
  }

  /** Stores every change so far, together with `write`. If that fails, `write` is dropped and the rest is kept. */
  commit(write?: Write): Promise<void> {
    const batch = (this.#nextBatch ??= { writes: [], done: Promise.withResolvers<void>() });
    if (write) batch.writes.push(write);
    if (!this.#writing) void this.#writeBatches();
    return batch.done.promise;
  }

  /** Like `commit`, but it never rejects, and `write` too is kept for the next attempt. */
  async save(write?: Write): Promise<void> {
    if (write) this.#deferred.push(write);
    await this.commit().catch((error) => this.#services.log.error('The session could not be saved', error));
  }

  saveSoon(write: Write): void {
    this.#deferred.push(write);
    this.#soon.request();
  }

  /** Holds back the next updates until they are on disk, so that a turn shown as finished survives a crash. */
  showOnlyOnceSaved(): void {
    if (this.#withheld) return;
    const withheld: (() => void)[] = (this.#withheld = []);
    void Promise.resolve()
      .then(() => this.save())
      .then(() => {
        this.#withheld = undefined;
        for (const show of withheld) show();
      });
  }

  async #writeBatches(): Promise<void> {
    this.#writing = true;
    while (this.#nextBatch) {
      const { writes, done } = this.#nextBatch;
      this.#nextBatch = undefined;
      await this.#write(writes).then(done.resolve, done.reject);
    }
    this.#writing = false;
  }

  async #write(writes: Write[]): Promise<void> {
    const deferred = this.#deferred.splice(0);
    const items = [...this.#unsaved.values()];
    const session = this.#session;
    const sessionUnsaved = this.#sessionUnsaved;
    this.#unsaved.clear();
    this.#sessionUnsaved = false;
    this.#soon.cancel();
    this.#eventually.cancel();
    try {
      await this.#services.store.commit((tx) => {
        if (sessionUnsaved) tx.sessions.put(session);
        for (const item of items) tx.items.put(session.id, toStored(item));
        for (const write of [...deferred, ...writes]) write(tx);
      });
    } catch (error) {
      this.#sessionUnsaved ||= sessionUnsaved;
      this.#deferred.unshift(...deferred);
      this.#restore(items);
      throw error;
    }
  }

  /** Puts back items that were not stored, ahead of newer ones. An item that has changed since keeps its change. */
  #restore(items: Item[]): void {
    const all = [...items, ...this.#unsaved.values()];
    this.#unsaved.clear();
    for (const item of all) this.#unsaved.set(item.seq, item);
  }

  #show(show: () => void): void {
    if (this.#withheld) this.#withheld.push(show);
    else show();
  }

  #changed<T extends Item>(item: T, isNew: boolean): T {
    this.#unsaved.set(item.seq, item);
    this.#show(() => this.#services.feed.itemChanged(this.#session.id, item, isNew));
    ('streaming' in item && item.streaming ? this.#eventually : this.#soon).request();
    return item;
  }
}
