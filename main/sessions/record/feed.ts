import type { Push } from '../../../shared/contract.ts';
import { FEED_PACE_MS } from '../../../shared/limits.ts';
import type { Session } from '../../../shared/session.ts';
import { type Item, PAGE_SIZE } from '../../../shared/transcript.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import { previewOf } from './items.ts';

/** A call's row and its request come a few milliseconds apart, and the request should be drawn first. */
const GATHER_MS = 16;
/** With this many new calls in one batch, nobody can read along, so the next batch waits longer. */
const BURST = { calls: 3, slowerBy: 4 };

/** Is told of every change of every session at once, without batching. */
export interface FeedListener {
  mirrors(sessionId: string): boolean;
  session(session: Session): void;
  item(sessionId: string, item: Item): void;
}

/** Tells the window about sessions, and about the items of the one on screen: at once after a lull, and then in batches. */
export class Feed {
  paceMs: number = FEED_PACE_MS.least;
  readonly #push: (push: Push) => void;
  readonly #clock: Clock;
  readonly #sessions = new Map<string, Session>();
  readonly #items = new Map<number, Item>();
  readonly #listeners = new Set<FeedListener>();
  #cancel?: Cancel;
  #sentAt = 0;
  #added = 0;
  #inBurst = false;
  #watched?: string;
  /** The first item that the window has not been sent. It must get every change to the items before it. */
  #firstUnsent = 0;

  constructor(clock: Clock, push: (push: Push) => void) {
    this.#push = push;
    this.#clock = clock;
  }

  listen(listener: FeedListener): Cancel {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  isMirrored(sessionId: string): boolean {
    return [...this.#listeners].some((listener) => listener.mirrors(sessionId));
  }

  watch(sessionId: string | undefined): void {
    this.#watched = sessionId;
    this.#firstUnsent = Infinity;
    this.#items.clear();
  }

  unwatch(sessionId: string): void {
    if (this.#watched === sessionId) this.watch(undefined);
  }

  sessionChanged(session: Session): void {
    for (const listener of this.#listeners) listener.session(session);
    this.#sessions.set(session.id, session);
    if (session.state !== 'working') this.#endBurst();
    this.#request();
  }

  sessionRemoved(id: string): void {
    this.#sessions.delete(id);
    this.#push({ kind: 'session-removed', id });
  }

  itemChanged(sessionId: string, item: Item, isNew: boolean): void {
    for (const listener of this.#listeners) listener.item(sessionId, item);
    if (sessionId !== this.#watched) return;
    if (isNew) this.#firstUnsent = Math.min(this.#firstUnsent, item.seq);
    if (isNew && item.kind === 'tool') this.#added++;
    if (isNew && item.kind === 'reply') this.#endBurst();
    this.#items.set(item.seq, item);
    this.#request();
  }

  /** What follows a burst is worth reading, so it is sent as after a lull. */
  #endBurst(): void {
    if (!this.#inBurst) return;
    this.#cancel?.();
    this.#cancel = undefined;
    this.#inBurst = false;
    this.#sentAt = -Infinity;
  }

  #request(): void {
    const paceMs = this.paceMs * (this.#inBurst ? BURST.slowerBy : 1);
    const wait = Math.min(paceMs, this.#sentAt + paceMs - this.#clock.now());
    this.#cancel ??= this.#clock.after(Math.max(GATHER_MS, wait), () => this.flush());
  }

  flush(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.#sentAt = this.#clock.now();
    this.#inBurst = this.#added >= BURST.calls;
    this.#added = 0;
    for (const session of this.#sessions.values()) this.#push({ kind: 'session', session });
    if (this.#watched && this.#items.size > 0) {
      // Of a flood of new items, only the last page can be on screen. The window loads the rest if it needs them.
      const all = [...this.#items.values()];
      const items = all.filter((item, index) => item.seq < this.#firstUnsent || index >= all.length - PAGE_SIZE);
      this.#push({ kind: 'items', sessionId: this.#watched, items: items.map(previewOf) });
    }
    this.#sessions.clear();
    this.#items.clear();
    this.#firstUnsent = Infinity;
  }
}
