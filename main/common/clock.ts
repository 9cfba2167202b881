export type Cancel = () => void;

export interface Clock {
  now(): number;
  after(ms: number, action: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

/** Runs an action once, `ms` after the first of any number of requests. */
export class Coalescer {
  readonly #clock: Clock;
  readonly #ms: number;
  readonly #action: () => void;
  #cancel?: Cancel;

  constructor(clock: Clock, ms: number, action: () => void) {
    this.#clock = clock;
    this.#ms = ms;
    this.#action = action;
  }

  request(): void {
    this.#cancel ??= this.#clock.after(this.#ms, () => this.flush());
  }

  /** Runs the action now, if it is due. */
  flush(): void {
    if (!this.#cancel) return;
    this.cancel();
    this.#action();
  }

  cancel(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}

export class TimedOut extends Error {}

/** Rejects with `message` if the work has not settled in time. The work itself goes on. */
export function withinLimit<T>(work: Promise<T>, ms: number, message: string, clock: Clock = systemClock): Promise<T> {
  const late = Promise.withResolvers<never>();
  const cancel = clock.after(ms, () => late.reject(new TimedOut(message)));
  return Promise.race([work, late.promise]).finally(cancel);
}
