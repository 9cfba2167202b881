import type { CleanUpPlan, Worktree } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isBusy, type Session } from '../../shared/session.ts';
import { isWithin } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { baseOf } from '../repos/base-branch.ts';
import { archiveSession } from './archive-session.ts';
import { removeWorktree } from './remove-worktree.ts';

const sessionsIn = ({ supervisor }: Core, { path }: Worktree): Session[] =>
  supervisor.all().filter(({ folder, archived }) => !archived && isWithin(path, folder));

/** A branch goes if Gatehouse made it, and its commits are in its base or went there through the session's pull request. */
async function deletesBranchOf({ git, tracker }: Core, { pull }: Session, worktree: Worktree): Promise<boolean> {
  const { repoPath, branch, base } = worktree;
  const tip = await git.commitOf(repoPath, `refs/heads/${branch}`);
  if (!tip || branch === base || worktree.keepsBranch) return false;
  if (pull?.state === 'merged' && (await tracker.known(pull.url))?.pull.commits.includes(tip)) return true;
  const refs = [`refs/heads/${base}`, ...((await baseOf(git, repoPath, base))?.refs ?? [])];
  return (await git.value(repoPath, ['rev-list', '--count', '--ignore-missing', tip, '--not', ...refs, '--'])) === '0';
}

export async function planCleanUp(core: Core, id: string): Promise<CleanUpPlan> {
  const session = core.supervisor.session(id);
  const worktree = core.worktrees.at(session.folder);
  if (!worktree) return { sessions: 1 };
  const { path, branch } = worktree;
  const [leftovers, deletesBranch] = await Promise.all([
    core.worktrees.leftovers(path),
    deletesBranchOf(core, session, worktree),
  ]);
  return { worktree: { path, branch, leftovers, deletesBranch }, sessions: sessionsIn(core, worktree).length };
}

/** Removes the worktree and its merged branch, and archives its sessions. In place, it only archives the session. */
export async function cleanUp(core: Core, id: string, fingerprint = ''): Promise<void> {
  const { supervisor, worktrees, git } = core;
  const session = supervisor.session(id);
  const worktree = worktrees.at(session.folder);
  const sessions = worktree ? sessionsIn(core, worktree) : [session];
  if (sessions.some(({ state }) => isBusy(state)))
    throw new ProblemError({ message: 'An agent is still at work here.', hint: 'Let it finish, or stop it, first.' });
  if (worktree) {
    await Promise.all(sessions.map((each) => supervisor.end(each.id)));
    await removeWorktree(core, worktree.path, fingerprint);
    // git keeps a branch that is checked out elsewhere.
    if (await deletesBranchOf(core, session, worktree))
      await git.exec(worktree.repoPath, ['branch', '-D', '--', worktree.branch]);
  }
  for (const each of sessions) await archiveSession(core, each.id, true);
}
