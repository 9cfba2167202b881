import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import type { Core } from '../core.ts';
import { sessionsSharing } from '../sessions/restore-notices.ts';

/** The session, if no agent can be writing in its folder. */
function quietSession({ supervisor }: Pick<Core, 'supervisor'>, sessionId: string): Session {
  const session = supervisor.session(sessionId);
  const sharing = sessionsSharing(supervisor.running(), session.folder);
  if (sharing.every(({ state }) => state === 'idle' || state === 'starting')) return session;
  throw new ProblemError({
    message: 'An agent is at work in this folder.',
    hint: 'Let it finish or interrupt it, then try again.',
  });
}

export async function undo(
  core: Pick<Core, 'supervisor' | 'checkpoints'>,
  { sessionId, ...request }: Input<'undo'>,
): Promise<void> {
  await core.checkpoints.restores.restore(quietSession(core, sessionId), request);
}

export async function revert(
  core: Pick<Core, 'supervisor' | 'reviews'>,
  { sessionId, ...request }: Input<'revert'>,
): Promise<void> {
  await core.reviews.revert(quietSession(core, sessionId), request);
}
