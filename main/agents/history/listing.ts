// What the CLIs' lists have in common.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import { MAX_TITLE_CHARS } from '../../../shared/limits.ts';
import { firstLine } from '../../../shared/text.ts';
import type { OutsideSession } from './history.ts';

/** A time in ISO 8601, as milliseconds. */
export const isoTime = z
  .string()
  .transform((text) => Date.parse(text) || undefined)
  .optional()
  .catch(undefined);

/** One character is left for the ellipsis. */
export const titleOf = (text: string): string => firstLine(text, MAX_TITLE_CHARS - 1).trim();

export const newestFirst = (sessions: OutsideSession[]): OutsideSession[] =>
  sessions.toSorted((a, b) => b.updatedAt - a.updatedAt);

const realFolder = (folder: string): Promise<string> => realpath(folder).catch(() => resolve(folder));

/** The names under which a CLI may have recorded a folder. */
export async function spellingsOf(folder: string): Promise<string[]> {
  const names = [resolve(folder), await realFolder(folder)];
  return [...new Set(names.flatMap((name) => [name, name.normalize('NFC')]))];
}

/** A test of whether a recorded path leads to this folder. */
export async function folderMatcher(folder: string): Promise<(path: string) => Promise<boolean>> {
  const spellings = await spellingsOf(folder);
  const real = new Map<string, Promise<string>>();
  return async (path) => {
    if (spellings.includes(path)) return true;
    const resolved = real.get(path) ?? realFolder(path);
    real.set(path, resolved);
    return spellings.includes(await resolved);
  };
}
