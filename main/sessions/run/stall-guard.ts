import type { Problem } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import {
  type Activity,
  isStalled,
  MOST_RECOVERIES,
  tickMs,
  type Watch,
  type WatchEffect,
  type WatchEvent,
  watchFrom,
  watchStep,
} from './watchdog.ts';

const RECOVERY = 'Your last turn went silent and was interrupted. Check what was done, then carry on from there.';

export interface StallTarget {
  doing(): Activity;
  /** The last thing that the agent did, in words. */
  lastActivity(): string;
  show(stalled: boolean, quiet: Session['quiet']): void;
  warn(problem: Problem): void;
  interrupt(): void;
  send(text: string): void;
  restart(problem: Problem): void;
}

/** Runs the watchdog on a clock, and runs its effects. It ticks only during a turn. */
export class StallGuard {
  readonly #session: StallTarget;
  readonly #clock: Clock;
  readonly #stallMs: () => number;
  #watch: Watch;
  #cancel?: Cancel;

  constructor(session: StallTarget, clock: Clock, stallMs: () => number) {
    this.#session = session;
    this.#clock = clock;
    this.#stallMs = stallMs;
    this.#watch = watchFrom(clock.now());
  }

  note(event: WatchEvent): void {
    const before = this.#watch;
    const [watch, effects] = watchStep(before, event);
    this.#watch = watch;
    if (watch.stage !== before.stage && watch.stage !== 'ended') {
      const quiet =
        watch.stage === 'watching' ? undefined : { since: before.quietSince, activity: this.#session.lastActivity() };
      this.#session.show(isStalled(watch), quiet);
    }
    for (const effect of effects) this.#runEffect(effect);
  }

  /** Starts or stops the ticking, to match what the session is doing. */
  update(): void {
    if (this.#session.doing() === 'nothing') {
      this.#cancel?.();
      this.#cancel = undefined;
    } else if (!this.#cancel) {
      const now = this.#clock.now();
      this.#watch = { ...this.#watch, lastTick: now, quietSince: now };
      this.#schedule();
    }
  }

  #schedule(): void {
    this.#cancel = this.#clock.after(tickMs(this.#stallMs()), () => {
      this.#schedule();
      this.note({ type: 'tick', now: this.#clock.now(), stallMs: this.#stallMs(), doing: this.#session.doing() });
    });
  }

  #runEffect(effect: WatchEffect): void {
    const session = this.#session;
    const silence = `${Math.round(this.#stallMs() / 1000)} s`;
    switch (effect) {
      case 'interrupt':
        session.warn({
          message: `Nothing was heard for ${silence}, so the turn was interrupted (${this.#watch.recoveries} of ${MOST_RECOVERIES}).`,
          detail: `Last activity: ${session.lastActivity()}`,
        });
        return session.interrupt();
      case 'send-recovery':
        return session.send(RECOVERY);
      case 'give-up':
        return session.warn({
          message: `The agent is silent again after ${MOST_RECOVERIES} recoveries.`,
          hint: 'Interrupt it and send a message, or stop the session.',
        });
      case 'restart-agent':
        return session.restart({ message: 'The agent did not respond to an interrupt.' });
      case 'point-out-tool':
        return;
    }
  }
}
