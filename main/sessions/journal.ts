import type { Session } from '../../shared/session.ts';
import type { Item } from '../../shared/transcript.ts';
import { type Clock, Coalescer } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Store, Transaction } from '../store/store.ts';
import type { Feed } from './feed.ts';
import { toStored } from './items.ts';

const UNFINISHED_TEXT_MS = 1000;
/** Long enough for a call's start to share the commit of its decision, and not to hold that up. */
const SOON_MS = 50;

export type NewItem<T extends Item = Item> = T extends Item ? Omit<T, 'seq' | 'at'> : never;

type Write = (transaction: Transaction) => void;

export interface JournalServices {
  store: Store;
  feed: Feed;
  clock: Clock;
  log: Log;
}

/** A running session's record. Changes reach the window at once, and the disk in groups. */
export class Journal {
  readonly #services: JournalServices;
  readonly #unsaved = new Map<number, Item>();
  /** The newest version of each item on its way to disk, so that a failed write never brings back an older one. */
  readonly #saving = new Map<number, Item>();
  readonly #soon: Coalescer;
  readonly #eventually: Coalescer;
  #session: Session;
  #sessionUnsaved = false;
  #nextSeq: number;
  /** Writes that can wait or that failed, and that go with the next commit. */
  #owed: Write[] = [];
  /** What the window will hear once the save that is under way has ended. */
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

  get mirrored(): boolean {
    return this.#services.feed.isMirrored(this.#session.id);
  }

  patch(change: Partial<Session>): void {
    if (Object.entries(change).every(([key, value]) => this.#session[key as keyof Session] === value)) return;
    this.#session = { ...this.#session, ...change, updatedAt: this.#services.clock.now() };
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

  /** Stores every change so far, together with `write`. What fails is kept for the next attempt. */
  async commit(write?: Write): Promise<void> {
    const owed = this.#owed.splice(0);
    const [items, session, sessionUnsaved] = [[...this.#unsaved.values()], this.#session, this.#sessionUnsaved];
    this.#unsaved.clear();
    this.#sessionUnsaved = false;
    this.#soon.cancel();
    this.#eventually.cancel();
    for (const item of items) this.#saving.set(item.seq, item);
    try {
      await this.#services.store.commit((tx) => {
        if (sessionUnsaved) tx.sessions.put(session);
        for (const item of items) tx.items.put(session.id, toStored(item));
        for (const each of [...owed, write]) each?.(tx);
      });
    } catch (error) {
      this.#sessionUnsaved ||= sessionUnsaved;
      this.#owed.unshift(...owed);
      for (const item of items)
        if (this.#saving.get(item.seq) === item && !this.#unsaved.has(item.seq)) this.#unsaved.set(item.seq, item);
      throw error;
    } finally {
      for (const item of items) if (this.#saving.get(item.seq) === item) this.#saving.delete(item.seq);
    }
  }

  /** Like `commit`, but it never rejects, and `write` too is kept for the next attempt. */
  async save(write?: Write): Promise<void> {
    if (write) this.#owed.push(write);
    await this.commit().catch((error) => this.#services.log.error('The session could not be saved', error));
  }

  saveSoon(write: Write): void {
    this.#owed.push(write);
    this.#soon.request();
  }

  /** The window must not call a turn finished that a crash could still lose. */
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
