import { join } from 'node:path';
import type { ObjectStore } from '../checkpoints/object-store.ts';
import { positionOf, stage } from '../commit-preview.ts';
import type { Git } from '../git.ts';
import { IndexFile } from '../index-file.ts';

const CONFLICTED = /U|AA|DD/;

/** A git that runs no filter which needs the person's say, and that keeps the objects it writes in our store. */
async function gitWritingTo(git: Git, top: string, store: ObjectStore): Promise<Git> {
  return (await git.unasked(top)).with({ GIT_OBJECT_DIRECTORY: join(store.folder, 'objects') });
}

/** The tree that a commit of everything would have, and the one that it would follow. */
export async function uncommittedTree(
  git: Git,
  top: string,
  store: ObjectStore,
): Promise<{ base: string; tree: string }> {
  const writing = await gitWritingTo(git, top, store);
  const [checkout, { base }, found] = await Promise.all([
    git.checkout(top),
    positionOf(git, top),
    writing.uncommitted(top),
  ]);
  // A file in conflict shows as it is on disk.
  const entries = found.map((entry) => (CONFLICTED.test(entry.status) ? { ...entry, status: ' M' } : entry));
  const tree = await IndexFile.scratch(writing, checkout, async (index) => {
    await stage(index, base, entries, true);
    return (await index.run(['write-tree', '--missing-ok'])).trim();
  });
  return { base, tree };
}
