import type { Cancel, Clock } from '../../common/clock.ts';

export const MOST_WAITING_CHARS = 64 * 1024;
const LEAST_REST_MS = 100;
/** Resting this many times as long as a snapshot took leaves most of the time to the program's output. */
const REST_FACTOR = 4;

/**
 * Sends a tab's output to the page, one message at a time. A page that falls behind skips to the screen as it is by
 * then. So a flood costs the page little, and a slow or hidden page never holds the program up.
 */
export class ViewFeed {
  readonly #clock: Clock;
  readonly #snapshot: () => string;
  readonly #send: (data: string) => void;
  #waiting = '';
  #behind = true;
  #drawing = false;
  #cancelRest?: Cancel;

  constructor(clock: Clock, snapshot: () => string, send: (data: string) => void) {
    this.#clock = clock;
    this.#snapshot = snapshot;
    this.#send = send;
    this.#flush();
  }

  /** Takes output that the snapshot already holds. */
  add(data: string): void {
    this.#behind ||= this.#waiting.length + data.length > MOST_WAITING_CHARS;
    this.#waiting = this.#behind ? '' : this.#waiting + data;
    this.#flush();
  }

  drawn(): void {
    this.#drawing = false;
    this.#flush();
  }

  stop(): void {
    this.#cancelRest?.();
  }

  #flush(): void {
    if (this.#drawing) return;
    if (this.#behind) return this.#catchUp();
    if (this.#waiting === '') return;
    this.#drawing = true;
    this.#send(this.#waiting);
    this.#waiting = '';
  }

  #catchUp(): void {
    if (this.#cancelRest) return;
    const started = this.#clock.now();
    this.#behind = false;
    this.#drawing = true;
    this.#send(this.#snapshot());
    this.#cancelRest = this.#clock.after(Math.max(LEAST_REST_MS, REST_FACTOR * (this.#clock.now() - started)), () => {
      this.#cancelRest = undefined;
      this.#flush();
    });
  }
}
