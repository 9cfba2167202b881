import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';

/** While set-up runs, a message joins the task that waits for it. */
export async function sendMessage(
  { supervisor, setUps }: Pick<Core, 'supervisor' | 'setUps'>,
  { sessionId, text, ...options }: Input<'send'>,
): Promise<void> {
  if (supervisor.session(sessionId).setUp?.state !== 'running') return supervisor.send(sessionId, text, options);
  // What waits is stored as the person's own text, which these are not.
  if (options.images || options.literal)
    throw new ProblemError({
      message: 'Set-up is still running.',
      hint: 'Send this once it has finished, or skip it.',
    });
  await setUps.hold(sessionId, text);
}
