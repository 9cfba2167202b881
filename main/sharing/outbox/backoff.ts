import type { Cancel, Clock } from '../../common/clock.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;

/** Between half of the doubling delay and all of it, so that many laptops do not return together. */
export const backoffMs = (failures: number, random = Math.random()): number =>
  (Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1)) * (1 + random)) / 2;

/** A wait that doubles with each failure. It is a timer and never a time of day, which the person can change. */
export class Backoff {
  failures = 0;
  readonly #clock: Clock;
  readonly #onDue: () => void;
  #cancel?: Cancel;

  constructor(clock: Clock, onDue: () => void) {
    this.#clock = clock;
    this.#onDue = onDue;
  }

  get waiting(): boolean {
    return this.#cancel !== undefined;
  }

  /** Requests that were in flight together fail as one. */
  failed(): void {
    this.#cancel ??= this.#clock.after(backoffMs(++this.failures), () => {
      this.#cancel = undefined;
      this.#onDue();
    });
  }

  succeeded(): void {
    this.failures = 0;
    this.endWait();
  }

  endWait(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
