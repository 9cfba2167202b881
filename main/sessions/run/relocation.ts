import { type Problem, ProblemError } from '../../../shared/problem.ts';
import { isWithin, realTarget } from '../../common/paths.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import type { TurnCheckpoints } from '../record/turn-checkpoints.ts';
import type { RecordedSession } from '../record/recorded-session.ts';

export const UNTRUSTED_MOVE: Problem = {
  message: 'The session was stopped, since its new folder has hooks or servers that you have not trusted.',
  hint: 'Resume it to look at them.',
};

/**
 * Moves a session to the folder that its agent has moved to. Resolves false if it is there already, and rejects unless
 * that is in a checkout of its own repository: the gate and the sandbox open whatever folder a session has.
 */
export async function relocate(
  record: RecordedSession,
  reported: string,
  worktrees: Worktrees,
  checkpoints: TurnCheckpoints,
): Promise<boolean> {
  const { repoPath, folder: before } = record.session;
  const folder = await realTarget(reported);
  if (folder === before) return false;
  await worktrees.discover(repoPath);
  const worktree = worktrees.at(folder);
  if (worktree ? worktree.repoPath !== repoPath : !isWithin(repoPath, folder))
    throw new ProblemError({
      message: `The agent has moved to ${folder}, which is not listed as a worktree of this repository.`,
      hint: `Changes and the gate stay with ${before}. Tell the agent to come back, or start a session there.`,
    });
  await checkpoints.moveTo(folder);
  record.timeline.notice('info', {
    message: worktree
      ? `This session now works in the worktree ${worktree.branch}.`
      : `This session is back in ${folder}.`,
  });
  return true;
}
