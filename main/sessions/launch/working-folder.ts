import { join, relative, sep } from 'node:path';
import { ProblemError } from '../../../shared/problem.ts';
import { isWithin, kindOfPath, realTarget } from '../../common/paths.ts';
import { locateGit } from '../../repos/git-location.ts';

/** The real path of a checkout's sub-folder. */
export async function subfolderOf(checkout: string, subfolder: string | undefined): Promise<string> {
  if (!subfolder) return checkout;
  const folder = await realTarget(join(checkout, subfolder));
  const inGitData = relative(checkout, folder).split(sep).includes('.git');
  if (isWithin(checkout, folder) && !inGitData && (await kindOfPath(folder)) === 'folder') return folder;
  throw new ProblemError({
    message: `${checkout} has no folder ${subfolder} to work in.`,
    hint: 'Give its path from the top of the repository, or leave the field empty.',
  });
}

/** Whether agents in these two folders work on the same files. A worktree inside a checkout is apart from it. */
export function overlap(a: string, b: string): boolean {
  if (a === b) return true;
  const top = isWithin(a, b) || isWithin(b, a) ? locateGit(a)?.top : undefined;
  return top !== undefined && top === locateGit(b)?.top;
}

/** The way from a checkout's top to a folder in it, as `''`, `'a/'`, `'a/b/'`. */
export function stepsTo(checkout: string, folder: string): string[] {
  const names = relative(checkout, folder).split(sep).filter(Boolean);
  return ['', ...names.map((_, index) => `${names.slice(0, index + 1).join('/')}/`)];
}
