import { type Problem, ProblemError, problemOf } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import type { Adapter } from '../../agents/adapter.ts';
import type { Clock } from '../../common/clock.ts';
import { isWithin, realTarget } from '../../common/paths.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import type { TurnCheckpoints } from '../record/turn-checkpoints.ts';
import type { RecordedSession } from '../record/recorded-session.ts';

export interface MoveServices {
  worktrees: Worktrees;
  clock: Clock;
  isMoveTrusted: (session: Session, formerFolder: string, adapter: Adapter) => Promise<boolean>;
}

const UNTRUSTED_MOVE: Problem = {
  message: 'The session was stopped, since its new folder has hooks or servers that you have not trusted.',
  hint: 'Resume it to look at them.',
};

/**
 * Moves a session to the folder that its agent has moved to. Resolves false if it is there already, and rejects unless
 * that is in a checkout of its own repository: the gate and the sandbox open whatever folder a session has.
 */
async function relocate(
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

/** Never rejects. An `untrusted` session must be stopped. */
export async function followMove(
  record: RecordedSession,
  adapter: Adapter,
  folder: string,
  checkpoints: TurnCheckpoints,
  { worktrees, clock, isMoveTrusted }: MoveServices,
): Promise<'stayed' | 'moved' | 'untrusted'> {
  const before = record.session.folder;
  try {
    if (!(await relocate(record, folder, worktrees, checkpoints))) return 'stayed';
  } catch (error) {
    record.timeline.notice('warning', problemOf(error));
    return 'stayed';
  }
  // A restart asks nothing, and would run whatever hooks the new folder has.
  if (await isMoveTrusted(record.session, before, adapter).catch(() => false)) return 'moved';
  record.timeline.notice('warning', UNTRUSTED_MOVE);
  record.journal.patch({ attention: { kind: 'failed', since: clock.now() } });
  return 'untrusted';
}
