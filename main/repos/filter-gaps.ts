// git carries on without a filter that is missing or that fails. These say so.
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Problem } from '../../shared/problem.ts';
import { someOf } from '../../shared/text.ts';
import type { ProgramResult } from '../process/run-program.ts';
import { detailOf, type Git, outputOf } from './git.ts';

const MAX_POINTER_BYTES = 1024;
const NEXT_STEPS: [RegExp, string][] = [
  [/^lfs$/, 'Install Git LFS, then run `git lfs install` and `git lfs pull`.'],
  [/^git-crypt/, 'Run `git-crypt unlock` in the main checkout first.'],
];

export function failedFilter(result: ProgramResult): Problem | undefined {
  if (!/^error: .*(external filter|initialization for subprocess)/m.test(result.stderr)) return undefined;
  return {
    message: 'A git filter failed, so its files could not be converted.',
    hint: "git's reason is below.",
    detail: detailOf(result),
  };
}

/** The paths among these that have a filter, by its name. */
export async function filteredPaths(git: Git, top: string, paths: string[]): Promise<Map<string, string[]>> {
  const input = paths.map((path) => `${path}\0`).join('');
  const listing = outputOf(await git.exec(top, ['check-attr', '-z', '--stdin', 'filter'], { input }));
  const found = new Map<string, string[]>();
  for (const [, path = '', name = ''] of listing.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
    if (/^(unspecified|unset|set|)$/.test(name)) continue;
    if (!found.has(name)) found.set(name, []);
    found.get(name)?.push(path);
  }
  return found;
}

async function isLfsPointer(file: string): Promise<boolean> {
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return false;
  return (await readFile(file, 'utf8')).startsWith('version https://git-lfs');
}

/** What keeps these paths from being converted, on their way into git or out of it. */
export async function filterGaps(git: Git, top: string, paths: string[], way: 'in' | 'out'): Promise<Problem[]> {
  const filtered = await filteredPaths(git, top, paths);
  if (filtered.size === 0) return [];
  const { names } = await git.filters(top);
  const consequence = way === 'in' ? 'would be committed unconverted' : 'came out unconverted';
  const gaps = [...filtered]
    .filter(([name]) => !names.includes(name))
    .map(([name, files]) => ({
      message: `The git filter "${name}" is not set up, so ${someOf(files)} ${consequence}.`,
      hint: NEXT_STEPS.find(([pattern]) => pattern.test(name))?.[1] ?? "Set it up as the repository's own notes say.",
    }));
  const pointers: string[] = [];
  if (way === 'out' && names.includes('lfs'))
    for (const path of filtered.get('lfs') ?? []) if (await isLfsPointer(join(top, path))) pointers.push(path);
  if (pointers.length > 0)
    gaps.push({ message: `Git LFS left only a pointer for ${someOf(pointers)}.`, hint: 'Run `git lfs pull` there.' });
  return gaps;
}
