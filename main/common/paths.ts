import { realpathSync } from 'node:fs';
import { readlink, realpath, stat } from 'node:fs/promises';
import { type PlatformPath, posix, win32 } from 'node:path';

const MAX_LINKS = 40;

export const pathsOn = (platform: NodeJS.Platform): PlatformPath => (platform === 'win32' ? win32 : posix);

export function isWithin(folder: string, path: string, platform = process.platform): boolean {
  const paths = pathsOn(platform);
  const route = paths.relative(folder, path);
  return route !== '..' && !route.startsWith(`..${paths.sep}`) && !paths.isAbsolute(route);
}

/** Only on Windows is a backslash a separator. Elsewhere it is part of a name. */
export function withForwardSlashes(path: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? path.replaceAll('\\', '/') : path;
}

/** The path with its links resolved, or as it is if it does not exist. */
export function realPathOrSelf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=$|[/\\])/i, () => home);
}

/** Makes a path absolute but keeps its `..`, whose meaning depends on the links before it. */
export function anchor(folder: string, path: string, platform = process.platform): string {
  const paths = pathsOn(platform);
  // On Windows, `C:file` is not absolute, and is not under the folder by that name either.
  if (platform === 'win32' && /^[a-z]:(?![/\\])/i.test(path)) return paths.resolve(folder, path);
  return paths.isAbsolute(path) ? path : `${folder}${paths.sep}${path}`;
}

/** Where the system would end up: links and `..` resolved, also when the last parts do not exist yet. */
export async function realTarget(path: string, platform = process.platform, links = 0): Promise<string> {
  const paths = pathsOn(platform);
  try {
    return await realpath(path);
  } catch {
    if (paths.dirname(path) === path) return path;
    if (links > MAX_LINKS) throw new Error(`${path} has too many symbolic links.`);
    const parent = await realTarget(paths.dirname(path), platform, links);
    const candidate = paths.join(parent, paths.basename(path));
    const link = await readlink(candidate).catch(() => undefined);
    return link === undefined ? candidate : realTarget(anchor(parent, link, platform), platform, links + 1);
  }
}

export async function kindOfPath(path: string): Promise<'folder' | 'file' | 'other' | 'missing'> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return 'missing';
  return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'other';
}
