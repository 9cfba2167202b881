import { readdir } from 'node:fs/promises';
import { type Disk, foldersAbove, onDisk, type RawPath, shownPath } from './raw-path.ts';

/** The first thing under a folder, other than a folder, that is not going to be deleted. */
async function survivorIn(disk: Disk, folder: RawPath, deleted: Set<RawPath>): Promise<RawPath | undefined> {
  for (const entry of await readdir(onDisk(disk.top, folder), { encoding: 'latin1', withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.name === '.git') return path;
    const survivor = entry.isDirectory() ? await survivorIn(disk, path, deleted) : deleted.has(path) ? undefined : path;
    if (survivor) return survivor;
  }
  return undefined;
}

/** Why a file cannot be made at `path`, where the snapshot has none, once `deleted` are gone. */
export async function obstacleTo(disk: Disk, path: RawPath, deleted: Set<RawPath>): Promise<string | undefined> {
  for (const folder of foldersAbove(path)) {
    const stats = await disk.folder(folder);
    if (!stats || (!stats.isDirectory() && deleted.has(folder))) return undefined;
    if (!stats.isDirectory()) return `${shownPath(folder)} is in its way, and is not a folder.`;
  }
  const stats = await disk.stat(path);
  if (!stats) return undefined;
  if (stats.isDirectory()) {
    const survivor = await survivorIn(disk, path, deleted).catch(() => path);
    return survivor && `A folder is in its place, and holds ${shownPath(survivor)}.`;
  }
  // On a disk that ignores case, this is the file that a rename left under another spelling.
  const respelt = [...deleted].some((other) => other.toLowerCase() === path.toLowerCase());
  return respelt ? undefined : 'Something that cannot be saved is in its place.';
}
