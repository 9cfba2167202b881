import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { sessionsSharing } from '../sessions/restore-notices.ts';

export async function undo(
  { supervisor, checkpoints }: Pick<Core, 'supervisor' | 'checkpoints'>,
  { sessionId, ...request }: Input<'undo'>,
): Promise<void> {
  const session = supervisor.session(sessionId);
  if (
    sessionsSharing(supervisor.running(), session.folder).some(({ state }) => state !== 'idle' && state !== 'starting')
  )
    throw new ProblemError({
      message: 'An agent is at work in this folder.',
      hint: 'Let it finish or interrupt it, then restore.',
    });
  await checkpoints.restores.restore(session, request);
}
