// Tells whether something that a survey has found could run code.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { anchor, realPathOrSelf } from '../../common/paths.ts';
import { accessAt, type Boundary, exists } from '../boundary.ts';
import type { Entry, Findings } from './survey.ts';

const LARGEST_TEXT_BYTES = 2 ** 20;
const HARMLESS_FILE = /\.sample$|^extensions\.json$/;

/** Nothing for a link, a pipe or a file of unlikely size. */
export function textOf({ path, stats }: Entry): string | undefined {
  try {
    return stats.isFile() && stats.size <= LARGEST_TEXT_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** The parts of a folder of hooks or settings that can run. Anything but a plain folder counts as a whole. */
function activeParts({ path, stats }: Entry): string[] {
  try {
    if (!stats.isDirectory()) return [path];
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => !(entry.isFile() && HARMLESS_FILE.test(entry.name)))
      .map(({ name }) => join(path, name));
  } catch {
    return [path];
  }
}

/** Git itself writes a `commondir` only for a linked worktree. */
export const isStrayCommondir = ({ path }: Entry): boolean =>
  basename(path) === 'commondir' && basename(dirname(dirname(path))) !== 'worktrees';

/** A pointer is harmless if it leads to a git folder that is watched too, or to a place that commands cannot write. */
function pointsSafely(entry: Entry, { gitFolders }: Findings, boundary: Boundary): boolean {
  const text = textOf(entry)?.replace(/[\r\n]+$/, '');
  if (text === undefined || /[\0\uFFFD]/.test(text) || isStrayCommondir(entry)) return false;
  const named = basename(entry.path) === 'commondir' ? text : text.replace(/^gitdir: /, '');
  const target = realPathOrSelf(anchor(dirname(entry.path), named));
  return gitFolders.has(target) || !exists(target) || accessAt(boundary, target) !== 'write';
}

/** For every kind of entry but a git config. */
export function harmfulParts(entry: Entry, findings: Findings, boundary: Boundary): string[] {
  if (entry.kind === 'pointer') return pointsSafely(entry, findings, boundary) ? [] : [entry.path];
  return activeParts(entry);
}
