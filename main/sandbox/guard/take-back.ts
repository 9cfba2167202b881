import { chmodSync, cpSync, lstatSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../../shared/problem.ts';
import { realPathOrSelf } from '../../common/paths.ts';

export interface TakenBack {
  path: string;
  /** Where it is now. It may have been the user's own, so it is never just deleted. */
  keptAt?: string;
  /** Why it is still in place. */
  failure?: string;
}

/** A command can take the write permission off what it has made. */
function makeWritable(path: string): void {
  const stats = lstatSync(path);
  if (!stats.isSymbolicLink() && (stats.mode & 0o600) !== 0o600)
    chmodSync(path, stats.mode | (stats.isDirectory() ? 0o700 : 0o600));
}

const canBeCopied = (path: string): boolean => {
  makeWritable(path);
  const stats = lstatSync(path);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
};

/** Moves a path into a new folder under `keepIn`, and then lets `restore` put back what was there before. */
export function takeBack(path: string, keepIn: string, restore?: () => void): TakenBack {
  try {
    if (realPathOrSelf(dirname(path)) !== dirname(path)) throw new Error('A folder above it has become a link.');
    mkdirSync(keepIn, { recursive: true, mode: 0o700 });
    const keptAt = join(mkdtempSync(join(keepIn, `${new Date().toISOString().slice(0, 10)}-`)), basename(path));
    makeWritable(dirname(path));
    cpSync(path, keptAt, { recursive: true, verbatimSymlinks: true, filter: canBeCopied });
    rmSync(path, { recursive: true, force: true });
    restore?.();
    return { path, keptAt };
  } catch (error) {
    return { path, failure: messageOf(error) };
  }
}
