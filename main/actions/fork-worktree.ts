import type { Input } from '../../shared/contract.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Workplace } from '../../shared/task.ts';
import { plural } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { fillFromSnapshot, stateAtTurn } from '../repos/checkpoints/fork-files.ts';
import { requireTurnEnd } from '../sessions/launch/fork.ts';

const MOST_NAMED = 10;
const NO_CHECKPOINT: Problem = {
  message: 'No checkpoint holds the files of that turn, so the new worktree has only what is committed now.',
};

function leftOut(paths: string[]): Problem[] {
  if (paths.length === 0) return [];
  return [
    {
      message: `${plural(paths.length, 'file')} could not be copied into the new worktree.`,
      hint: 'Copy them by hand if the fork needs them.',
      detail: paths.slice(0, MOST_NAMED).join('\n'),
    },
  ];
}

/** A worktree at the commit of a turn's end, with the changes that were uncommitted then. */
export async function forkWorktree(
  { supervisor, store, git, worktrees, checkpoints }: Core,
  { branch, ...point }: Input<'forkWorktree'>,
): Promise<Workplace> {
  await requireTurnEnd(supervisor, point);
  const session = supervisor.session(point.sessionId);
  const { id, repoPath, folder } = session;
  // The checkpoint of a turn that has just ended may still be on its way.
  await checkpoints.tracks.ifGit(session, () => Promise.resolve()).catch(() => undefined);
  const state = stateAtTurn(await store.tables.checkpoints.of(id), point.seq);
  const source = worktrees.at(folder);
  const here = source?.path ?? repoPath;
  const start = (state?.head && (await git.commitOf(repoPath, state.head))) || (await git.commitOf(here, 'HEAD'));
  const base = source?.base ?? (await git.branch(repoPath)) ?? 'HEAD';
  // Someone else's code is no more trusted in a copy.
  const made = await worktrees.create(repoPath, base, branch, { start, details: { foreign: source?.foreign } });
  if (!state) return { ...made, warnings: [...made.warnings, NO_CHECKPOINT] };
  const missing = await fillFromSnapshot(checkpoints.tracks, made.worktree.path, state.snapshot).then(
    leftOut,
    (error) => [{ ...problemOf(error), hint: 'The new worktree has only what was committed.' }],
  );
  return { ...made, warnings: [...made.warnings, ...missing] };
}
