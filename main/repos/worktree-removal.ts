// Removes a worktree from git, from any state that a kill can leave. `git worktree remove` needs a whole one.
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Worktree } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { kindOfPath } from '../common/paths.ts';
import type { Checkout, Git } from './git.ts';
import { removeStaleLocks } from './stale-locks.ts';
import { recordsOf, unmergedCommits } from './worktree-leftovers.ts';

export interface Creation {
  worktree: Worktree;
  /** The commit that its branch starts at. */
  start: string;
  main: Checkout;
  startedAt: number;
}

export interface Removal {
  worktree: Worktree;
  /** Where its folder is moved before it is deleted. */
  aside: string;
  startedAt: number;
}

const removeFolder = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Nothing if the repository itself is gone. */
async function mainCheckout(git: Git, { repoPath }: Worktree): Promise<Checkout | undefined> {
  return (await kindOfPath(repoPath)) === 'folder' ? git.checkout(repoPath) : undefined;
}

/** Claude Code locks a worktree that it has entered, and does not unlock it when it is stopped. */
function isLeftByClaude(reason: string): boolean {
  const pid = /^claude session .*\(pid (\d+)\b/.exec(reason)?.[1];
  if (!pid) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

export async function requireUnlocked(git: Git, worktree: Worktree): Promise<void> {
  const main = await mainCheckout(git, worktree);
  for (const record of main ? await recordsOf(main.common, worktree.path) : []) {
    const reason = await readFile(join(record, 'locked'), 'utf8').catch(() => undefined);
    if (reason === undefined || isLeftByClaude(reason)) continue;
    throw new ProblemError({
      message: `The worktree is locked${reason.trim() ? `: ${reason.trim()}` : '.'}`,
      hint: `Run \`git worktree unlock ${worktree.path}\` first.`,
    });
  }
}

/** Drops git's record of a worktree whose folder has gone, and its branch if the base holds all of that. */
export async function forget(git: Git, { worktree, startedAt }: Removal): Promise<void> {
  const { path, repoPath, branch } = worktree;
  const main = await mainCheckout(git, worktree);
  if (!main) return;
  for (const record of await recordsOf(main.common, path)) await removeFolder(record);
  await removeStaleLocks(main, { branch, since: startedAt, refsOnly: true });
  if (worktree.keepsBranch || (await unmergedCommits(git, worktree)).length > 0) return;
  // git keeps a branch that is checked out elsewhere.
  await git.exec(repoPath, ['branch', '-D', branch]);
}

/** Whether someone has found an unfinished worktree, and committed or edited there. */
export async function holdsWork(git: Git, { worktree: { path }, start, main }: Creation): Promise<boolean> {
  const [record] = await recordsOf(main.common, path);
  // git writes the index last, so until then this is no checkout that anyone could work in.
  if (!record || (await kindOfPath(join(record, 'index'))) === 'missing') return false;
  if ((await kindOfPath(join(path, '.git'))) === 'missing') return false;
  if ((await git.commitOf(path, 'HEAD')) !== start) return true;
  return (await git.uncommitted(path, '--ignore-submodules=all')).length > 0;
}

export async function discardUnfinished(git: Git, { worktree, start, main, startedAt }: Creation): Promise<void> {
  const { path, repoPath, branch } = worktree;
  // The records go first, or a repeat would take the missing files for someone's work.
  for (const record of await recordsOf(main.common, path)) await removeFolder(record);
  // git makes the record's folder before it writes there whose it is.
  const all = join(main.common, 'worktrees');
  for (const name of await readdir(all).catch(() => [])) {
    const named = await readFile(join(all, name, 'gitdir'), 'utf8').catch(() => '');
    const bare = !named && (await kindOfPath(join(all, name, 'HEAD'))) === 'missing';
    if (bare && name.startsWith(basename(path))) await removeFolder(join(all, name));
  }
  await removeFolder(path);
  if ((await kindOfPath(repoPath)) === 'missing') return;
  await removeStaleLocks(main, { branch, since: startedAt, refsOnly: true });
  if (!worktree.keepsBranch && (await git.commitOf(repoPath, `refs/heads/${branch}`)) === start)
    await git.exec(repoPath, ['branch', '-D', branch]);
}
