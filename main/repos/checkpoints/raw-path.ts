import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { sep } from 'node:path';

/** A path in a working tree as git prints it, with one character for each byte, since a name need not be UTF-8. */
export type RawPath = string;

export const rawPath = (text: string): RawPath => Buffer.from(text).toString('latin1');
export const shownPath = (path: RawPath): string => Buffer.from(path, 'latin1').toString();
export const onDisk = (top: string, path: RawPath): Buffer => Buffer.from(rawPath(top + sep) + path, 'latin1');

/** The folders that lead to a path, from the top down. */
export function foldersAbove(path: RawPath): RawPath[] {
  const folders: RawPath[] = [];
  for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** In `entries`, a folder ends in a slash. */
export const isCovered = (entries: Set<RawPath>, path: RawPath): boolean =>
  entries.has(path) || foldersAbove(`${path}/`).some((folder) => entries.has(`${folder}/`));

/** Looks at a working tree without following links, and at each folder only once. */
export class Disk {
  readonly top: string;
  readonly #folders = new Map<RawPath, Promise<Stats | undefined>>();

  constructor(top: string) {
    this.top = top;
  }

  /** Nothing for a path that is missing, or that lies behind a link. */
  async stat(path: RawPath): Promise<Stats | undefined> {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (parent && !(await this.folder(parent))?.isDirectory()) return undefined;
    return lstat(onDisk(this.top, path)).catch(() => undefined);
  }

  /** What stands where a folder is expected. */
  folder(path: RawPath): Promise<Stats | undefined> {
    const stats = this.#folders.get(path) ?? this.stat(path);
    this.#folders.set(path, stats);
    return stats;
  }

  foldersSeen(): RawPath[] {
    return [...this.#folders.keys()];
  }
}
