// Which reads and writes stay inside the boundary when the sandbox itself does not hold them.
import { isWithin } from '../../../common/paths.ts';
import { accessAt, type Boundary, exists } from '../../../sandbox/boundary.ts';
import { isProtected } from '../../../sandbox/protected-paths.ts';
import { isInstalled } from '../installed.ts';
import type { FileAccess } from '../parts.ts';

export const isWritable = (boundary: Boundary, path: string): boolean => accessAt(boundary, path) === 'write';

export const isChange = ({ use }: FileAccess): boolean => use === 'write' || use === 'delete';

export const isContainedWrite = (boundary: Boundary, path: string): boolean =>
  isWritable(boundary, path) && !isProtected(boundary, path);

/** Whether the path is hidden. With `deep`, also whether something under it is. */
export const reachesHidden = (boundary: Boundary, path: string, deep: boolean): boolean =>
  accessAt(boundary, path) === 'none' ||
  (deep && boundary.regions.some((each) => each.access === 'none' && isWithin(path, each.path) && exists(each.path)));

/** `deep` is for a search, which also reads what lies under the path. */
export function isContainedRead(boundary: Boundary, path: string, deep: boolean): boolean {
  if (reachesHidden(boundary, path, deep)) return false;
  return boundary.regions.some((region) => isWithin(region.path, path)) || isInstalled(boundary.home, path);
}
