import { randomUUID } from 'node:crypto';
import type { Checkpoint } from '../../../shared/changes.ts';
import { rawPath, shownPath } from './raw-path.ts';
import { planRestore } from './restore-plan.ts';
import type { Tracks } from './tracks.ts';
import { writeFiles } from './write-files.ts';

/** The files as they were at the turn that ends with this item, and the commit that was checked out. */
export function stateAtTurn(checkpoints: Checkpoint[], seq: number): { snapshot: string; head?: string } | undefined {
  const found = checkpoints.find(({ endItem }) => endItem === seq);
  // The first release's snapshots are in no store that another session can read.
  return found?.after && found.store ? { snapshot: found.after, head: found.head } : undefined;
}

/** Makes a new worktree's files those of a snapshot of the same repository. Returns the paths that it could not write. */
export async function fillFromSnapshot(tracks: Tracks, folder: string, snapshot: string): Promise<string[]> {
  const place = { id: randomUUID(), folder };
  try {
    return await tracks.inGit(place, async (checkout) => {
      const plan = await planRestore(checkout, { to: snapshot, exact: false });
      const steps = plan.steps.filter(({ status }) => status === 'clean');
      const failures = await writeFiles(checkout, { ...plan, steps }, rawPath(''));
      const blocked = plan.steps.filter(({ status }) => status === 'blocked');
      return [...blocked, ...failures.map(({ step }) => step)].map(({ path }) => shownPath(path));
    });
  } finally {
    await tracks.release(place.id);
  }
}
