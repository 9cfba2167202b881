import type { Problem } from '../../shared/problem.ts';
import type { SessionState } from '../../shared/session.ts';

export interface Lifecycle {
  phase: 'starting' | 'running' | 'stopping' | 'stopped' | 'failed';
  busy: boolean;
  /** Requests that wait for the person. */
  waiting: number;
  /** Prompts on their way to the disk. */
  storing: number;
  /** Prompts that are stored but not yet with the agent. */
  heldPrompts: number;
  problem?: Problem;
}

export type LifecycleEvent =
  | { type: 'ready' | 'storing' | 'unsent' | 'prompt' | 'busy' | 'idle' | 'interrupt' | 'stop' }
  | { type: 'waiting'; count: number }
  | { type: 'exit'; problem?: Problem };

export type Effect = 'deliver-prompts' | 'interrupt-agent' | 'close-gate' | 'stop-agent' | 'end-turn' | 'finish';

export const STARTING: Lifecycle = { phase: 'starting', busy: false, waiting: 0, storing: 0, heldPrompts: 0 };

const ENDED_EARLY: Problem = {
  message: 'The agent ended before it had finished.',
  hint: 'Resume the session to carry on.',
};

export function stateOf({ phase, busy, waiting, storing }: Lifecycle): SessionState {
  if (phase !== 'running') return phase;
  return waiting > 0 ? 'waiting' : busy || storing > 0 ? 'working' : 'idle';
}

function delivering(state: Lifecycle): [Lifecycle, Effect[]] {
  return state.phase === 'running' && state.heldPrompts > 0
    ? [{ ...state, busy: true, heldPrompts: 0 }, ['deliver-prompts']]
    : [state, []];
}

export function step(state: Lifecycle, event: LifecycleEvent): [Lifecycle, Effect[]] {
  const { phase } = state;
  if (phase === 'stopped' || phase === 'failed') return [state, []];
  if (phase === 'stopping') return event.type === 'exit' ? [{ ...state, phase: 'stopped' }, ['finish']] : [state, []];
  switch (event.type) {
    case 'ready':
      return delivering({ ...state, phase: 'running' });
    case 'storing':
    case 'unsent':
      return [{ ...state, storing: state.storing + (event.type === 'storing' ? 1 : -1) }, []];
    case 'prompt':
      return delivering({ ...state, storing: state.storing - 1, heldPrompts: state.heldPrompts + 1 });
    case 'busy':
      return [{ ...state, busy: true }, []];
    case 'idle':
      return [{ ...state, busy: false }, ['end-turn']];
    case 'waiting':
      return [{ ...state, waiting: event.count }, []];
    case 'interrupt':
      return [state, phase === 'running' && stateOf(state) !== 'idle' ? ['interrupt-agent'] : []];
    case 'stop':
      return [{ ...state, phase: 'stopping' }, ['close-gate', 'stop-agent']];
    case 'exit': {
      const problem = event.problem ?? (stateOf(state) === 'idle' ? undefined : ENDED_EARLY);
      return [{ ...state, phase: problem ? 'failed' : 'stopped', problem }, ['close-gate', 'finish']];
    }
  }
}
