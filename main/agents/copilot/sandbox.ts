import type { CopilotSession } from '@github/copilot-sdk';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import { PROGRAM } from './client.ts';

/** Has Copilot's bash run the shim as a script, with the command as its arguments. A resumed session needs it again. */
export async function enterSandbox(session: CopilotSession, sandbox: SandboxEntrance): Promise<void> {
  try {
    const { success } = await session.rpc.options.update({
      // Run this way, the shim does not get the `-p` of its own first line.
      shell: { processFlags: ['--norc', '--noprofile', '-p', sandbox.bash] },
      // The shim could not reach the broker from inside Copilot's own sandbox.
      sandboxConfig: { enabled: false },
    });
    if (!success) throw new Error('It did not take the shell options.');
  } catch (error) {
    throw new ProblemError({
      message: `${PROGRAM.name} could not be made to run its commands in the sandbox.`,
      hint: `Update it with \`${PROGRAM.install}\`, or switch the sandbox off for this session.`,
      detail: messageOf(error),
      lasting: true,
    });
  }
}
