import type { ObjectStore } from '../checkpoints/object-store.ts';
import { positionOf, stage } from '../commit-preview.ts';
import type { Git } from '../git.ts';
import { IndexFile } from '../index-file.ts';

const CONFLICTED = /U|AA|DD/;

/** The tree that a commit of everything would have, and the one that it would follow. */
export async function uncommittedTree(
  git: Git,
  top: string,
  store: ObjectStore,
): Promise<{ base: string; tree: string }> {
  // It runs no filter that needs the person's say.
  const writing = store.collecting(await git.unasked(top));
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
