import type { CopilotSession } from '@github/copilot-sdk';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { PROGRAM } from './client.ts';

/** Has one session forget what `permissions-config.json` approves for its folder. The file stays as it is. */
export async function dropSavedApprovals(session: CopilotSession): Promise<void> {
  try {
    const { success } = await session.rpc.permissions.resetSessionApprovals({ includeLocation: true });
    if (!success) throw new Error('It kept its approvals.');
  } catch (error) {
    throw new ProblemError({
      message: `${PROGRAM.name} could not be made to ask about calls that you once approved in it.`,
      hint: `Update it with \`${PROGRAM.install}\`.`,
      detail: messageOf(error),
      lasting: true,
    });
  }
}
