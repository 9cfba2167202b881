// Finds the git folder whose config and hooks hold in a folder, without reading any `commondir`. A contained command can
// make that file, and git would follow it to a config of the command's choosing.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { realPathOrSelf } from '../common/paths.ts';

export interface GitLocation {
  top: string;
  common: string;
  /** A `commondir` that git did not write. */
  stray?: string;
}

/** Nothing where there is no git folder, or none that can be read. */
function ownGitFolder(top: string): string | undefined {
  const entry = join(top, '.git');
  try {
    const own = statSync(entry).isDirectory()
      ? entry
      : resolve(top, readFileSync(entry, 'utf8').replace(/^gitdir: |[\r\n]+$/g, ''));
    return existsSync(join(own, 'HEAD')) ? realPathOrSelf(own) : undefined;
  } catch {
    return undefined;
  }
}

function locateFrom(folder: string): GitLocation | undefined {
  const own = ownGitFolder(folder);
  if (!own) return dirname(folder) === folder ? undefined : locateFrom(dirname(folder));
  const pointer = join(own, 'commondir');
  if (!existsSync(pointer)) return { top: folder, common: own };
  const above = dirname(dirname(own));
  const linked = basename(dirname(own)) === 'worktrees' && existsSync(join(above, 'HEAD'));
  return linked ? { top: folder, common: above } : { top: folder, common: own, stray: pointer };
}

/** Nothing for a folder that is a git folder itself, such as a bare repository. */
export const locateGit = (folder: string): GitLocation | undefined =>
  !existsSync(join(folder, '.git')) && existsSync(join(folder, 'HEAD')) && existsSync(join(folder, 'objects'))
    ? undefined
    : locateFrom(realPathOrSelf(folder));
