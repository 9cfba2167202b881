// Inside the sandbox, `/tmp` is the session's scratch folder.
import { relative, resolve, sep } from 'node:path';
import { isWithin } from '../../../common/paths.ts';
import type { Boundary } from '../../../sandbox/boundary.ts';

export const TEMPORARY = '/tmp';

const entryOf = (path: string): string => relative(TEMPORARY, path).split(sep)[0] ?? '';

/** The entries of the real `/tmp` that stay in view, because the home folder or a region of the boundary lies in them. */
export function sharedEntries({ home, regions }: Boundary): string[] {
  const paths = [home, ...regions.map(({ path }) => path)].filter((path) => path.startsWith(`${TEMPORARY}/`));
  return [...new Set(paths.map((path) => path.split('/')[2] ?? ''))];
}

/** Where on this computer the path lies that a contained command names. */
export function onDisk(boundary: Boundary, named: string): string {
  const path = resolve(named);
  if (!isWithin(TEMPORARY, path) || sharedEntries(boundary).includes(entryOf(path))) return named;
  return resolve(boundary.scratch, relative(TEMPORARY, path));
}
