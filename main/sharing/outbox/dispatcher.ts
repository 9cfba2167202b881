import { type Problem, ProblemError, problemOf } from '../../../shared/problem.ts';
import type { Destination, OutboxRecord } from '../../../shared/sharing.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Store } from '../../store/store.ts';
import type { Lane } from '../../store/tables/outbox.ts';

/** The receiver will never take this record. */
export class Refused extends ProblemError {}

/** The destination takes nothing for now, through no fault of the record. */
export class Unavailable extends ProblemError {
  readonly retryAfterMs?: number;

  constructor(problem: Problem, retryAfterMs?: number) {
    super(problem);
    this.retryAfterMs = retryAfterMs;
  }
}

/** Returns to acknowledge, and throws to be tried again. */
export type Handler = (
  record: OutboxRecord,
  tools: { saveProgress: (progress: unknown) => Promise<void>; signal: AbortSignal },
) => Promise<void>;

export interface DispatcherServices {
  store: Store;
  clock: Clock;
  log: Log;
  onChange: () => void;
}

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
const LANES_AT_ONCE = { records: 4, archives: 1 };

/** Between half of the doubling delay and all of it, so that many laptops do not return together. */
export const backoffMs = (failures: number, random = Math.random()): number =>
  (Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1)) * (1 + random)) / 2;

interface LaneState {
  lane: Lane;
  running: boolean;
  /** A record has come since the lane was last read. */
  woken: boolean;
  failures: number;
  notBefore: number;
}

/** Delivers one destination's records: each lane in order, and several lanes at once. */
export class Dispatcher {
  problem?: Problem;
  readonly #destination: Destination;
  readonly #handle: Handler;
  readonly #services: DispatcherServices;
  readonly #lanes = new Map<string, LaneState>();
  readonly #stopped = new AbortController();
  #outages = 0;
  #pausedUntil = 0;
  /** A wait that the receiver asked for, which nothing of ours cuts short. */
  #heldUntil = 0;
  #cancel?: Cancel;

  constructor(destination: Destination, handle: Handler, services: DispatcherServices) {
    this.#destination = destination;
    this.#handle = handle;
    this.#services = services;
  }

  get paused(): boolean {
    return this.#outages > 0;
  }

  /** Ends any back-off, and reads the lanes afresh. */
  async tryNow(): Promise<void> {
    this.#pausedUntil = 0;
    for (const state of this.#lanes.values()) state.notBefore = 0;
    const { reporter, outbox } = this.#services.store.tables;
    await reporter.backfill(this.#destination);
    this.wake(await outbox.lanes(this.#destination));
  }

  wake(lanes: Lane[]): void {
    for (const lane of lanes.filter(({ destination }) => destination === this.#destination)) {
      const key = `${lane.archives} ${lane.sessionId}`;
      const state = this.#lanes.get(key) ?? { lane, running: false, woken: true, failures: 0, notBefore: 0 };
      this.#lanes.set(key, Object.assign(state, { woken: true }));
    }
    this.#pump();
  }

  stop(): void {
    this.#stopped.abort();
    this.#cancel?.();
  }

  #pump(): void {
    this.#cancel?.();
    if (this.#stopped.signal.aborted) return;
    const { clock } = this.#services;
    const states = [...this.#lanes.values()];
    const dueAt = ({ notBefore }: LaneState): number => Math.max(notBefore, this.#pausedUntil, this.#heldUntil);
    const now = clock.now();
    for (const state of states.filter((each) => !each.running && dueAt(each) <= now)) {
      const peers = states.filter(({ running, lane }) => running && lane.archives === state.lane.archives).length;
      if (peers < LANES_AT_ONCE[state.lane.archives ? 'archives' : 'records']) void this.#drain(state);
    }
    const next = states
      .map(dueAt)
      .filter((at) => at > now)
      .reduce((a, b) => Math.min(a, b), Infinity);
    if (next < Infinity) this.#cancel = clock.after(Math.min(next - now, LONGEST_RETRY_MS), () => this.#pump());
  }

  async #drain(state: LaneState): Promise<void> {
    const { store, clock, onChange } = this.#services;
    const { outbox, reporter } = store.tables;
    state.running = true;
    try {
      for (let delivered: number | undefined; !this.#stopped.signal.aborted;) {
        state.woken = false;
        const record = await outbox.next(state.lane, delivered);
        if (!record) await reporter.backfill(this.#destination);
        if (!record && !state.woken) this.#lanes.delete(`${state.lane.archives} ${state.lane.sessionId}`);
        if (!record || Math.max(this.#pausedUntil, this.#heldUntil) > clock.now()) break;
        delivered = (await this.#deliver(record)) ? record.seq : undefined;
        state.failures = 0;
        onChange();
      }
    } catch (error) {
      this.#failed(state, error);
    }
    state.running = false;
    onChange();
    this.#pump();
  }

  /** False when the record was refused, and has left its lane. */
  async #deliver(record: OutboxRecord): Promise<boolean> {
    const { outbox } = this.#services.store.tables;
    try {
      await this.#handle(record, {
        saveProgress: (progress) => outbox.saveProgress(record.seq, progress),
        signal: this.#stopped.signal,
      });
      this.problem = undefined;
      this.#outages = 0;
      return true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      await outbox.setPoison(record.seq, [error.problem.message, error.problem.detail].filter(Boolean).join(' '));
      return false;
    }
  }

  #failed(state: LaneState, error: unknown): void {
    if (this.#stopped.signal.aborted) return;
    const now = this.#services.clock.now();
    this.problem = problemOf(error);
    this.#services.log.debug(`Delivery to the ${this.#destination} failed: ${this.problem.message}`);
    if (!(error instanceof Unavailable)) {
      state.notBefore = now + backoffMs(++state.failures);
      return;
    }
    if (this.#pausedUntil <= now) this.#pausedUntil = now + backoffMs(++this.#outages);
    this.#heldUntil = Math.max(this.#heldUntil, now + (error.retryAfterMs ?? 0));
  }
}
