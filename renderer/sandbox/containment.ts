// What can truthfully be said of a session's sandbox.
import type { AgentStatus } from '../../shared/agent.ts';
import type { Problem } from '../../shared/problem.ts';
import type { SandboxStatus } from '../../shared/sandbox.ts';
import { isLive, type Mode, type Session } from '../../shared/session.ts';

export type SandboxFields = Pick<Session, 'state' | 'sandbox' | 'sandboxNext'>;

/** Commands are contained in `on` and `turning-off` alone. */
export type Containment = 'on' | 'off' | 'preparing' | 'turning-on' | 'turning-off' | 'on-resume';

/** The position of the session's switch, which can be ahead of what is in force. */
export const wantsSandbox = ({ sandbox, sandboxNext }: SandboxFields): boolean => sandboxNext ?? sandbox ?? false;

export function containmentOf(session: SandboxFields): Containment {
  const { state, sandboxNext } = session;
  const wanted = wantsSandbox(session);
  if (!isLive(state)) return wanted ? 'on-resume' : 'off';
  // Until the agent is up, `sandbox` is only a wish: opening it can still fail.
  if (state === 'starting' || state === 'restarting') return wanted ? 'preparing' : 'off';
  if (sandboxNext !== undefined) return sandboxNext ? 'turning-on' : 'turning-off';
  return wanted ? 'on' : 'off';
}

export const isContained = (session: SandboxFields): boolean => ['on', 'turning-off'].includes(containmentOf(session));

/** Why the sandbox cannot be switched on, as far as the window knows. Main has the last word. */
export function obstacleToSandbox(status: SandboxStatus, agent?: AgentStatus, mode?: Mode): Problem | undefined {
  if (agent && !agent.capabilities.canSandbox)
    return { message: `${agent.name} offers no way to run its commands in the sandbox.` };
  if (status.state === 'unavailable') return status.problem;
  if (mode !== 'reviewer') return undefined;
  return {
    message: "The sandbox needs the gate, and the agent's own reviewer has taken its place.",
    hint: 'Choose another mode.',
  };
}
