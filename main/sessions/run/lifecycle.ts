import type { Problem } from '../../../shared/problem.ts';
import type { SessionState } from '../../../shared/session.ts';

export const MOST_RESTARTS = 10;
const RESTART_SECONDS = [1, 2, 4, 8, 16];
const LONGEST_RESTART_SECONDS = 30;

export interface Lifecycle {
  phase: 'starting' | 'running' | 'restarting' | 'stopping' | 'stopped' | 'failed';
  busy: boolean;
  stalled: boolean;
  /** Requests that wait for the person. */
  waiting: number;
  /** Prompts on their way to the disk. */
  storing: number;
  /** Prompts that are stored but not yet with the agent. */
  heldPrompts: number;
  restarts: number;
  /** True from when an idle agent is ended so that it can be started with other options, until it has exited. */
  reloading?: boolean;
  /** True from when the agent is started again without its conversation, until it is ready. */
  afresh?: boolean;
  problem?: Problem;
}

export type LifecycleEvent =
  | { type: 'ready' | 'storing' | 'unsent' | 'prompt' | 'busy' | 'idle' | 'interrupt' | 'stop' | 'restart-due' }
  /** Has no effect unless the agent is idle. */
  | { type: 'reload' }
  /** Like `reload`, but it also ends an agent that is still starting. */
  | { type: 'replace' }
  | { type: 'waiting'; count: number }
  | { type: 'stalled'; on: boolean }
  /** `breaker` is why there will be no restart, if that is so. */
  | { type: 'exit'; problem?: Problem; breaker?: Problem; startAfresh?: boolean };

export type Effect =
  | 'deliver-prompts'
  | 'interrupt-agent'
  | 'close-gate'
  | 'stop-agent'
  | 'end-turn'
  | 'schedule-restart'
  | 'start-agent'
  | 'finish';

export const STARTING: Lifecycle = {
  phase: 'starting',
  busy: false,
  stalled: false,
  waiting: 0,
  storing: 0,
  heldPrompts: 0,
  restarts: 0,
};

export const restartDelayMs = ({ restarts }: Lifecycle): number =>
  1000 * (RESTART_SECONDS[restarts - 1] ?? LONGEST_RESTART_SECONDS);

export function stateOf({ phase, busy, stalled, waiting, storing }: Lifecycle): SessionState {
  if (phase !== 'running') return phase;
  return waiting > 0 ? 'waiting' : stalled ? 'stalled' : busy || storing > 0 ? 'working' : 'idle';
}

/** True when no turn is under way, and no prompt is on its way to the agent. */
export function isAtRest(state: Lifecycle): boolean {
  const awaited = state.phase === 'starting' || state.phase === 'restarting';
  return stateOf(state) === 'idle' || (awaited && state.storing + state.heldPrompts === 0);
}

/** Whether this exit is one that nobody asked for and that a restart might cure. */
export function isCrash(state: Lifecycle, problem: Problem | undefined): boolean {
  if (state.reloading || (state.phase !== 'starting' && state.phase !== 'running')) return false;
  return problem ? !problem.lasting : stateOf(state) !== 'idle';
}

function delivering(state: Lifecycle): [Lifecycle, Effect[]] {
  return state.phase === 'running' && state.heldPrompts > 0
    ? [{ ...state, busy: true, heldPrompts: 0 }, ['deliver-prompts']]
    : [state, []];
}

function exited(state: Lifecycle, event: LifecycleEvent & { type: 'exit' }): [Lifecycle, Effect[]] {
  const { problem, breaker, startAfresh } = event;
  const gone = { ...state, busy: false, stalled: false, waiting: 0 };
  const end = (why?: Problem): [Lifecycle, Effect[]] => [
    { ...gone, phase: why ? 'failed' : 'stopped', problem: why },
    ['close-gate', 'finish'],
  ];
  if (startAfresh && state.phase === 'starting' && !state.afresh)
    return [{ ...gone, afresh: true }, ['close-gate', 'start-agent']];
  if (!isCrash(state, problem)) return end(problem);
  const crash = problem ?? { message: 'The agent ended before it had finished.' };
  const detail = [crash.message, crash.detail].filter(Boolean).join('\n');
  if (breaker) return end({ ...breaker, detail });
  if (state.restarts >= MOST_RESTARTS)
    return end({
      message: `The agent has been restarted ${MOST_RESTARTS} times, and ended again.`,
      hint: 'Check its output, then try again.',
      detail,
    });
  return [
    { ...gone, phase: 'restarting', restarts: state.restarts + 1, problem: crash },
    ['close-gate', 'schedule-restart'],
  ];
}

export function step(state: Lifecycle, event: LifecycleEvent): [Lifecycle, Effect[]] {
  const { phase } = state;
  if (phase === 'stopped' || phase === 'failed') return [state, []];
  if (phase === 'stopping') return event.type === 'exit' ? [{ ...state, phase: 'stopped' }, ['finish']] : [state, []];
  switch (event.type) {
    case 'storing':
    case 'unsent':
      return [{ ...state, storing: state.storing + (event.type === 'storing' ? 1 : -1) }, []];
    case 'prompt':
      return delivering({ ...state, storing: state.storing - 1, heldPrompts: state.heldPrompts + 1 });
    case 'stop':
      return phase === 'restarting'
        ? [{ ...state, phase: 'stopped', problem: undefined }, ['finish']]
        : [{ ...state, phase: 'stopping' }, ['close-gate', 'stop-agent']];
    case 'restart-due':
      return phase === 'restarting'
        ? [{ ...state, phase: 'starting', problem: undefined }, ['start-agent']]
        : [state, []];
    case 'reload':
      return stateOf(state) === 'idle'
        ? [{ ...state, phase: 'starting', reloading: true }, ['close-gate', 'stop-agent']]
        : [state, []];
    case 'replace':
      // A process that has yet to be started gets the new options anyway.
      return isAtRest(state) && phase !== 'restarting' && !state.reloading
        ? [{ ...state, phase: 'starting', reloading: true, afresh: undefined }, ['close-gate', 'stop-agent']]
        : [state, []];
    default:
      if (state.reloading && event.type === 'exit') return [{ ...state, reloading: false }, ['start-agent']];
      // While another process is awaited, any other event is a late one from the last.
      return phase === 'restarting' || state.reloading ? [state, []] : fromAgent(state, event);
  }
}

function fromAgent(state: Lifecycle, event: LifecycleEvent): [Lifecycle, Effect[]] {
  switch (event.type) {
    case 'ready':
      return delivering({ ...state, phase: 'running', afresh: undefined });
    case 'busy':
      return [{ ...state, busy: true }, []];
    case 'idle':
      return [{ ...state, busy: false, stalled: false }, ['end-turn']];
    case 'waiting':
      return [{ ...state, waiting: event.count }, []];
    case 'stalled':
      return [{ ...state, stalled: event.on && state.busy }, []];
    case 'interrupt':
      return [state, state.phase === 'running' && stateOf(state) !== 'idle' ? ['interrupt-agent'] : []];
    case 'exit':
      return exited(state, event);
    default:
      return [state, []];
  }
}
