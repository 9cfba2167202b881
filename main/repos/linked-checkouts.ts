// Finds the checkouts that share one git folder. It starts no git, since a scan asks about every repository.
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { kindOfPath, realPathOrSelf } from '../common/paths.ts';
import { locateGit } from './git-location.ts';

const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

/** A record can name any folder, so only those count that lead back to `common`. */
export async function linkedCheckouts(common: string): Promise<string[]> {
  const found: string[] = [];
  for (const name of await readdir(join(common, 'worktrees')).catch(() => [])) {
    const record = join(common, 'worktrees', name);
    const named = (await textOf(join(record, 'gitdir'))).trim();
    const top = realPathOrSelf(dirname(resolve(record, named)));
    const location = named ? locateGit(top) : undefined;
    if (location?.top === top && location.common === common) found.push(top);
  }
  return found.sort();
}

/**
 * The checkout under which a repository is listed, given any of its checkouts. A bare repository, as in the `.bare`
 * layout, has no main one. There it is the one that is `listed` already, or else the default branch's.
 */
export async function mainCheckoutOf(
  folder: string,
  listed: (path: string) => boolean,
): Promise<{ path: string; name: string }> {
  const at = (path: string): { path: string; name: string } => ({ path, name: basename(path) || path });
  const common = (await kindOfPath(join(folder, '.git'))) === 'file' ? locateGit(folder)?.common : undefined;
  if (!common) return at(folder);
  if (!/^\s*bare\s*=\s*true\b/im.test(await textOf(join(common, 'config'))))
    return at(basename(common) === '.git' ? dirname(common) : folder);
  const checkouts = await linkedCheckouts(common);
  const head = /^ref: refs\/heads\/(.+)$/m.exec(await textOf(join(common, 'HEAD')))?.[1];
  const named = [head, 'main', 'master'].flatMap((name) => checkouts.filter((path) => basename(path) === name));
  const name = basename(common).startsWith('.') ? basename(dirname(common)) : basename(common, '.git');
  return { path: checkouts.find(listed) ?? named[0] ?? checkouts[0] ?? folder, name };
}
