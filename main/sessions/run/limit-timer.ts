import type { Cancel, Clock } from '../../common/clock.ts';

/** Timers stand still while a laptop sleeps, so the wall clock is looked at this often. */
const LOOK_EVERY_MS = 30_000;
const MARGIN_MS = 2000;

/** Waits for the moment at which a usage limit resets. */
export class LimitTimer {
  readonly #clock: Clock;
  readonly #onReset: () => void;
  #cancel?: Cancel;

  constructor(clock: Clock, onReset: () => void) {
    this.#clock = clock;
    this.#onReset = onReset;
  }

  cancel(): void {
    this.#cancel?.();
  }

  set(resetsAt: number): void {
    this.cancel();
    const left = resetsAt + MARGIN_MS - this.#clock.now();
    this.#cancel = this.#clock.after(Math.max(0, Math.min(left, LOOK_EVERY_MS)), () =>
      left > 0 ? this.set(resetsAt) : this.#onReset(),
    );
  }
}
