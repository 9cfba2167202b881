import type { TurnItem } from '../../../shared/transcript.ts';

export const MOST_RECOVERIES = 3;
/** A tick this much later than planned means that the machine slept. */
const SLEEP_GAP_MS = 3000;
export const INTERRUPT_GRACE_MS = 30_000;

/** What a session is doing. Only silence during `tool` and `thinking` counts. */
export type Activity = 'nothing' | 'waiting' | 'tool' | 'thinking';

export interface Watch {
  /** `interrupting`: a stalled turn is being ended. `ended`: it has, and its recovery prompt is due once it is idle. */
  stage: 'watching' | 'pointed-out' | 'interrupting' | 'ended' | 'given-up';
  quietSince: number;
  lastTick: number;
  recoveries: number;
}

export type WatchEvent =
  /** `progress` is true for text and tool calls, and false for events that only show that the agent is alive. */
  | { type: 'heard'; now: number; progress: boolean }
  | { type: 'tick'; now: number; stallMs: number; doing: Activity }
  | { type: 'turn-end'; outcome: TurnItem['outcome'] }
  | { type: 'idle' }
  /** The person has taken over. */
  | { type: 'person'; now: number }
  /** A new process has started. */
  | { type: 'restarted'; now: number };

export type WatchEffect = 'interrupt' | 'send-recovery' | 'point-out-tool' | 'give-up' | 'restart-agent';

export const watchFrom = (now: number): Watch => ({ stage: 'watching', quietSince: now, lastTick: now, recoveries: 0 });
export const tickMs = (stallMs: number): number => Math.min(5000, stallMs / 4);
export const isStalled = ({ stage }: Watch): boolean =>
  stage === 'interrupting' || stage === 'ended' || stage === 'given-up';

function tick(before: Watch, { now, stallMs, doing }: WatchEvent & { type: 'tick' }): [Watch, WatchEffect[]] {
  const slept = now - before.lastTick > tickMs(stallMs) + SLEEP_GAP_MS || now < before.lastTick;
  const watch = {
    ...before,
    lastTick: now,
    quietSince: slept || doing === 'nothing' || doing === 'waiting' ? now : before.quietSince,
  };
  const quiet = now - watch.quietSince;
  if (watch.stage === 'interrupting' || watch.stage === 'ended') {
    return quiet >= INTERRUPT_GRACE_MS && doing === 'thinking'
      ? [{ ...watch, stage: 'given-up' }, ['restart-agent']]
      : [watch, []];
  }
  if (quiet < stallMs || watch.stage === 'given-up') return [watch, []];
  if (doing === 'tool')
    return watch.stage === 'pointed-out' ? [watch, []] : [{ ...watch, stage: 'pointed-out' }, ['point-out-tool']];
  if (watch.recoveries >= MOST_RECOVERIES) return [{ ...watch, stage: 'given-up' }, ['give-up']];
  return [{ ...watch, stage: 'interrupting', quietSince: now, recoveries: watch.recoveries + 1 }, ['interrupt']];
}

export function watchStep(watch: Watch, event: WatchEvent): [Watch, WatchEffect[]] {
  const ending = watch.stage === 'interrupting' || watch.stage === 'ended';
  switch (event.type) {
    case 'tick':
      return tick(watch, event);
    case 'heard':
      // An interrupted agent often sends some last output. That must not count as having recovered.
      return [
        {
          ...watch,
          quietSince: event.now,
          ...(ending ? {} : { stage: 'watching', recoveries: event.progress ? 0 : watch.recoveries }),
        },
        [],
      ];
    case 'turn-end':
      // If the turn finished by itself just as it was interrupted, it needs no recovery prompt.
      return [{ ...watch, stage: ending && event.outcome === 'interrupted' ? 'ended' : 'watching' }, []];
    case 'idle':
      return [{ ...watch, stage: 'watching' }, watch.stage === 'ended' ? ['send-recovery'] : []];
    case 'person':
      return [watchFrom(event.now), []];
    case 'restarted':
      return [{ ...watchFrom(event.now), recoveries: watch.recoveries }, []];
  }
}
