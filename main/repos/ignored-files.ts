import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Worktree } from '../../shared/changes.ts';
import { isWithin, realTarget } from '../common/paths.ts';
import type { Git } from './git.ts';

/** Copies the repository's ignored files to a worktree, over none of its own. False if none matched or one was not copied. */
export async function copyIgnored(git: Git, { path, repoPath }: Worktree, pathspec: string): Promise<boolean> {
  const copy = async (name: string): Promise<void> => {
    if (!isWithin(path, await realTarget(join(path, name)))) throw new Error(`${name} leads out of the worktree.`);
    await cp(join(repoPath, name), join(path, name), { recursive: true, force: false, verbatimSymlinks: true });
  };
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', pathspec];
  const names = (await git.list(repoPath, args)) ?? [];
  let copied = names.length > 0;
  for (const name of names) await copy(name).catch(() => (copied = false));
  return copied;
}
