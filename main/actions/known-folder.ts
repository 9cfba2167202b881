import { ProblemError } from '../../shared/problem.ts';
import { kindOfPath } from '../common/paths.ts';
import type { Core } from '../core.ts';

/** Returns a folder that the window has named, if it exists and is one of the user's. */
export async function requireKnownFolder({ repos, worktrees }: Core, folder: string): Promise<string> {
  if ((await kindOfPath(folder)) === 'folder' && (worktrees.at(folder) || (await repos.covers(folder)))) return folder;
  throw new ProblemError({ message: `${folder} is gone, or is not one of your folders.`, hint: 'Add it again.' });
}
