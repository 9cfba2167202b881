// Decides how each changed path goes into a snapshot.
import { constants, type Stats } from 'node:fs';
import { access } from 'node:fs/promises';
import { MAX_CHECKPOINT_FILE_BYTES } from '../../../shared/changes.ts';
import { forEachYielding, mapInBatches } from '../../common/batches.ts';
import type { LargeFiles } from './large-files.ts';
import { Disk, onDisk, type RawPath } from './raw-path.ts';
import type { ScanMemory } from './scan-memory.ts';
import { executable } from './snapshot.ts';

/** git compares times by the second, so it misses a `chmod` that follows a scan at once. */
const FRESH_MS = 2000;
const LARGE_FILES_AT_ONCE = 4;

export interface Examined {
  /** For git to store. */
  plain: RawPath[];
  external: [RawPath, id: string][];
  gone: RawPath[];
  /** To be examined again next time, whatever git says. */
  fresh: RawPath[];
}

interface Found {
  path: RawPath;
  permissions: number;
  isLink: boolean;
  savable: boolean;
  fresh: boolean;
  /** Changes with any write, even one that puts the file's time back. */
  stamp: string;
  sizeAndTime: string;
}

interface Tools {
  large: LargeFiles;
  inLfs: (paths: RawPath[]) => Promise<Set<RawPath>>;
}

async function isReadable(file: Buffer, { uid, mode }: Stats): Promise<boolean> {
  if (uid === process.getuid?.() && mode & 0o400) return true;
  return access(file, constants.R_OK).then(
    () => true,
    () => false,
  );
}

async function look(disk: Disk, path: RawPath): Promise<Found | undefined> {
  const stats = await disk.stat(path);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  const isLink = stats.isSymbolicLink();
  return {
    path,
    isLink,
    permissions: stats.mode & 0o7777,
    savable: isLink || (stats.size <= MAX_CHECKPOINT_FILE_BYTES && (await isReadable(onDisk(disk.top, path), stats))),
    fresh: Date.now() - stats.ctimeMs < FRESH_MS,
    stamp: `${stats.size} ${stats.ctimeMs} ${stats.ino}`,
    sizeAndTime: `${stats.size} ${stats.mtimeMs}`,
  };
}

function mostCommonPermissions(files: Found[]): number | undefined {
  const counts = new Map<number, number>();
  for (const { isLink, permissions } of files)
    if (!isLink && !(permissions & 0o111)) counts.set(permissions, (counts.get(permissions) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

async function externalId(
  memory: ScanMemory,
  large: LargeFiles,
  { path, savable, fresh, stamp, sizeAndTime }: Found,
): Promise<string> {
  const known = memory.external.get(path);
  if (known?.stamp === stamp) return known.id;
  const id = savable ? await large.save(onDisk(memory.top, path)) : large.unsaved(sizeAndTime);
  memory.external.set(path, { id, stamp: fresh ? '' : stamp });
  return id;
}

/** Brings `memory` up to date for these paths. */
export async function examine(paths: RawPath[], memory: ScanMemory, { large, inLfs }: Tools): Promise<Examined> {
  const disk = new Disk(memory.top);
  const looks = await mapInBatches(paths, (path) => look(disk, path));
  const files = looks.filter((file) => file !== undefined);
  const usual = (memory.usual ??= mostCommonPermissions(files) ?? 0o644);
  const remember = (key: RawPath, permissions: number | undefined, expected: number): void => {
    if (permissions === undefined || permissions === expected) memory.permissions.delete(key);
    else memory.permissions.set(key, permissions);
  };

  const gone = paths.filter((_, index) => !looks[index]);
  for (const path of gone) forget(memory, path);
  for (const folder of disk.foldersSeen()) {
    const stats = await disk.folder(folder);
    remember(`${folder}/`, stats?.isDirectory() ? stats.mode & 0o7777 : undefined, executable(usual));
  }

  const lfs = await inLfs(files.filter(({ isLink }) => !isLink).map(({ path }) => path));
  const plain: RawPath[] = [];
  const others: Found[] = [];
  await forEachYielding(files, (file) => {
    const { path, permissions, isLink, savable } = file;
    const isExternal = !savable || lfs.has(path);
    remember(path, isLink ? undefined : permissions, !isExternal && permissions & 0o100 ? executable(usual) : usual);
    if (isExternal) others.push(file);
    else {
      plain.push(path);
      memory.external.delete(path);
    }
  });
  const external = await mapInBatches(
    others,
    async (file): Promise<[RawPath, string]> => [file.path, await externalId(memory, large, file)],
    LARGE_FILES_AT_ONCE,
  );
  return { plain, external, gone, fresh: files.filter(({ fresh }) => fresh).map(({ path }) => path) };
}

export function forget(memory: ScanMemory, path: RawPath): void {
  memory.permissions.delete(path);
  memory.external.delete(path);
}
