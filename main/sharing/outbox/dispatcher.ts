import { type Problem, problemOf } from '../../../shared/problem.ts';
import type { Destination, OutboxRecord } from '../../../shared/sharing.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import type { Store } from '../../store/store.ts';
import type { Lane } from '../../store/tables/outbox.ts';
import { Backoff } from './backoff.ts';
import type { Endpoint } from './endpoint.ts';
import { Refused, Unavailable } from './failures.ts';
import { Refusals } from './refusals.ts';

export interface DispatcherServices {
  store: Store;
  clock: Clock;
  log: Log;
  onChange: () => void;
}

const LANES_AT_ONCE = { records: 4, archives: 1 };
/** When this many lanes fail with no delivery between them, the fault is the destination's. */
const LANES_FOR_OUTAGE = 3;

type LaneKind = keyof typeof LANES_AT_ONCE;

interface LaneState {
  lane: Lane;
  /** A record has come since the lane was last read. */
  woken: boolean;
  backoff: Backoff;
}

const keyOf = ({ archives, sessionId }: Lane): string => `${archives} ${sessionId}`;
const kindOf = ({ archives }: Lane): LaneKind => (archives ? 'archives' : 'records');

/**
 * Delivers one destination's records: each lane in order, and several lanes at once. Retries share one back-off and go
 * one at a time, however many lanes there are. Lanes that have not failed go past them, unless there is an outage.
 */
export class Dispatcher {
  problem?: Problem;
  /** True during an outage. */
  paused = false;
  readonly #destination: Destination;
  readonly #endpoint: Endpoint;
  readonly #services: DispatcherServices;
  /** In the order in which they get a turn. */
  readonly #lanes = new Map<string, LaneState>();
  readonly #running = new Set<LaneState>();
  readonly #stopped = new AbortController();
  readonly #backoff: Backoff;
  /** Waits that the receiver asked for, which nothing of ours cuts short. */
  readonly #holds = new Set<Cancel>();
  /** A destination can take records and refuse archives, or the other way round. */
  readonly #refusals: Record<LaneKind, Refusals>;
  #newlyFailedLanes = 0;

  constructor(destination: Destination, endpoint: Endpoint, services: DispatcherServices) {
    this.#destination = destination;
    this.#endpoint = endpoint;
    this.#services = services;
    this.#backoff = new Backoff(services.clock, () => this.#pump());
    const newRefusals = (): Refusals =>
      new Refusals({
        store: services.store,
        ping: () => endpoint.ping?.(this.#stopped.signal),
        onPutBack: (lanes) => this.wake(lanes),
      });
    this.#refusals = { records: newRefusals(), archives: newRefusals() };
  }

  /** Ends any back-off, and reads the lanes afresh. */
  async tryNow(): Promise<void> {
    this.#endBackoffs();
    for (const refusals of Object.values(this.#refusals)) refusals.allowMore();
    const { reporter, outbox } = this.#services.store.tables;
    await reporter.backfill(this.#destination);
    this.wake(await outbox.lanes(this.#destination));
  }

  wake(lanes: Lane[]): void {
    for (const lane of lanes.filter(({ destination }) => destination === this.#destination)) {
      const state = this.#lanes.get(keyOf(lane));
      if (state) state.woken = true;
      else
        this.#lanes.set(keyOf(lane), {
          lane,
          woken: true,
          backoff: new Backoff(this.#services.clock, () => this.#pump()),
        });
    }
    this.#pump();
  }

  stop(): void {
    this.#stopped.abort();
    this.#endBackoffs();
    for (const cancel of this.#holds) cancel();
  }

  #endBackoffs(): void {
    this.#backoff.endWait();
    for (const { backoff } of this.#lanes.values()) backoff.endWait();
  }

  #isRetry({ backoff }: LaneState): boolean {
    return this.paused || backoff.failures > 0;
  }

  #mustWait(state: LaneState): boolean {
    return this.#holds.size > 0 || state.backoff.waiting || (this.#isRetry(state) && this.#backoff.waiting);
  }

  #hasRoomFor(state: LaneState): boolean {
    const running = [...this.#running];
    if (this.#backoff.failures > 0 && this.#isRetry(state) && running.some((other) => this.#isRetry(other)))
      return false;
    const kind = kindOf(state.lane);
    return running.filter(({ lane }) => kindOf(lane) === kind).length < LANES_AT_ONCE[kind];
  }

  #pump(): void {
    if (this.#stopped.signal.aborted) return;
    const due = [...this.#lanes.values()].filter((state) => !this.#running.has(state) && !this.#mustWait(state));
    // A record that has never failed is the best test of whether the destination works.
    for (const state of due.sort((a, b) => a.backoff.failures - b.backoff.failures))
      if (this.#hasRoomFor(state)) void this.#drain(state);
  }

  async #drain(state: LaneState): Promise<void> {
    const { store, onChange } = this.#services;
    const { outbox, reporter } = store.tables;
    this.#running.add(state);
    try {
      for (let delivered: number | undefined; !this.#stopped.signal.aborted;) {
        state.woken = false;
        const record = await outbox.next(state.lane, delivered);
        if (!record) await reporter.backfill(this.#destination);
        if (!record && !state.woken) this.#lanes.delete(keyOf(state.lane));
        if (!record || this.#mustWait(state)) break;
        delivered = (await this.#deliver(record, state.lane)) ? record.seq : undefined;
        state.backoff.succeeded();
        onChange();
      }
    } catch (error) {
      this.#failed(state, error);
    }
    this.#running.delete(state);
    onChange();
    this.#pump();
  }

  /** False when the record was refused, and has left its lane. */
  async #deliver(record: OutboxRecord, lane: Lane): Promise<boolean> {
    const { outbox } = this.#services.store.tables;
    const refusals = this.#refusals[kindOf(lane)];
    try {
      await this.#endpoint.deliver(record, {
        saveProgress: (progress) => {
          this.#gotThrough();
          return outbox.saveProgress(record.seq, progress);
        },
        signal: this.#stopped.signal,
      });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      await refusals.refused(record.seq, lane, error);
      return false;
    }
    refusals.delivered();
    this.#gotThrough();
    return true;
  }

  /** The destination has taken a record, or a part of a long one. */
  #gotThrough(): void {
    if (!this.problem) return;
    this.problem = undefined;
    this.paused = false;
    this.#newlyFailedLanes = 0;
    this.#backoff.succeeded();
    this.#pump();
  }

  #failed(state: LaneState, error: unknown): void {
    if (this.#stopped.signal.aborted) return;
    this.problem = problemOf(error);
    this.#services.log.debug(`Delivery to the ${this.#destination} failed: ${this.problem.message}`);
    this.#backoff.failed();
    // To the end of the line, in case it is this record that breaks the connection.
    this.#lanes.delete(keyOf(state.lane));
    this.#lanes.set(keyOf(state.lane), state);
    if (error instanceof Unavailable) {
      this.paused = true;
      if (error.retryAfterMs) this.#hold(error.retryAfterMs);
      return;
    }
    if (state.backoff.failures === 0 && ++this.#newlyFailedLanes >= LANES_FOR_OUTAGE) this.paused = true;
    state.backoff.failed();
  }

  #hold(ms: number): void {
    const cancel = this.#services.clock.after(ms, () => {
      this.#holds.delete(cancel);
      this.#pump();
    });
    this.#holds.add(cancel);
  }
}
