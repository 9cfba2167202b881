import { ProblemError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';

/** Shells that wait at their prompt are closed with the worktree. A running command keeps it. */
export async function removeWorktree({ worktrees, terminals }: Core, path: string, fingerprint: string): Promise<void> {
  const [running] = terminals.commands(path);
  if (running)
    throw new ProblemError({
      message: `A terminal in this worktree is running ${running.command}.`,
      hint: 'End the command, or close its tab, first.',
    });
  await worktrees.remove(path, fingerprint);
  await terminals.closeFolder(path);
}
