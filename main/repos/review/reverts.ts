// Plans the revert of one file or one hunk of a review.
import { join } from 'node:path';
import type { Hunk } from '../../../shared/changes.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { rawPath } from '../checkpoints/raw-path.ts';
import { type Plan, planRestore } from '../checkpoints/restore-plan.ts';
import {
  amendSnapshot,
  type Entry,
  executable,
  EXTERNAL,
  readSnapshot,
  type Snapshot,
} from '../checkpoints/snapshot.ts';
import type { SessionCheckout } from '../checkpoints/tracks.ts';
import type { Git } from '../git.ts';
import { spliceLines } from '../hunks.ts';
import { IndexFile, isSame, type Version } from '../index-file.ts';
import { type ComparedFile, versionsOf } from './file-diff.ts';
import { uncommittedTree } from './uncommitted-tree.ts';

export type Revert = ComparedFile & { hunk?: Hunk };

const changedSince = (path: string): ProblemError =>
  new ProblemError({
    message: `${path} has changed there since, so nothing was reverted.`,
    hint: 'Look at it again in This session or Uncommitted.',
  });

/** The id of the later version without this hunk. */
async function withoutHunk({ store }: SessionCheckout, before: string, after: string, hunk: Hunk): Promise<string> {
  const [was = '', is = ''] = await Promise.all([before, after].map((id) => store.run(['cat-file', 'blob', id])));
  return store.line(['hash-object', '-w', '--stdin'], { input: spliceLines(is, hunk.new, was, hunk.old) });
}

/** What git would check out for this version, saved as a snapshot would save it. */
function asOnDisk(
  git: Git,
  checkout: SessionCheckout,
  path: string,
  { mode, id }: Version,
  now: Snapshot,
): Promise<Entry> {
  const { store, tree, large, repository } = checkout;
  if (mode === '120000') return Promise.resolve({ kind: 'link', id, permissions: 0 });
  const present = now.entries.get(rawPath(path));
  const plain = (present && present.kind !== 'link' ? present.permissions : now.usual) & ~0o111;
  const permissions = mode === '100755' ? executable(plain) : plain;
  return store.inScratch(async (scratch) => {
    const index = new IndexFile(store.collecting(git), tree.top, join(scratch, 'index'));
    await index.run(['update-index', '-z', '--index-info'], `${mode} ${id}\t${path}\0`);
    await index.run(['checkout-index', '--all', `--prefix=${join(scratch, 'out')}/`]);
    const file = join(scratch, 'out', path);
    if ((await tree.inLfs([rawPath(path)])).size > 0)
      return { kind: 'external', id: await large.save(Buffer.from(file)), permissions };
    return {
      kind: 'file',
      id: await repository.objects.line(['hash-object', '-w', '--no-filters', file]),
      permissions,
    };
  });
}

/** In a view of git's own, the file must still be as it was shown, and is checked out anew. */
async function fromGit(
  git: Git,
  checkout: SessionCheckout,
  revert: Revert,
): Promise<{ from: Snapshot; becomes?: Entry }> {
  const { store, tree, repository } = checkout;
  const { path, oldPath = path, hunk } = revert;
  await git.requireFilters(tree.top);
  const [before, shown] = await versionsOf(checkout, revert);
  const [, current] = await versionsOf(checkout, {
    ...revert,
    to: (await uncommittedTree(git, tree.top, repository.objects)).tree,
  });
  if (shown ? !isSame(shown, current) : current) throw changedSince(path);
  if (before?.mode === EXTERNAL || shown?.mode === EXTERNAL)
    throw new ProblemError({ message: `${path} is a submodule.`, hint: 'Move it back with `git submodule update`.' });
  const from = await readSnapshot(store, await tree.take());
  if (!hunk || !before || !shown)
    return { from, becomes: before && (await asOnDisk(git, checkout, oldPath, before, from)) };
  const id = await withoutHunk(checkout, before.id, shown.id, hunk);
  return { from, becomes: await asOnDisk(git, checkout, path, { ...shown, id }, from) };
}

async function fromSnapshots(checkout: SessionCheckout, revert: Revert): Promise<{ from: Snapshot; becomes?: Entry }> {
  const { store, tree } = checkout;
  const { path, oldPath = path, hunk } = revert;
  const now = await readSnapshot(store, await tree.take());
  const from = await readSnapshot(store, revert.to, now);
  const before = (await readSnapshot(store, revert.from, now)).entries.get(rawPath(oldPath));
  const shown = from.entries.get(rawPath(path));
  if (!hunk || !before || !shown) return { from, becomes: before };
  return { from, becomes: { ...shown, id: await withoutHunk(checkout, before.id, shown.id, hunk) } };
}

/** Later changes to other lines stay. */
export async function planRevert(git: Git, checkout: SessionCheckout, revert: Revert): Promise<Plan> {
  const { path, oldPath, hunk, converted } = revert;
  const { from, becomes } = await (converted ? fromGit(git, checkout, revert) : fromSnapshots(checkout, revert));
  const changes =
    oldPath && !hunk
      ? [{ path: rawPath(path) }, { path: rawPath(oldPath), becomes }]
      : [{ path: rawPath(path), becomes }];
  const to = await amendSnapshot(checkout.store, from, changes);
  const plan = await planRestore(checkout, { from: from.id, to, exact: true });
  const blocked = plan.steps.find(({ status }) => status === 'blocked');
  if (blocked) throw new ProblemError({ message: `${path} cannot be reverted. ${blocked.note}` });
  if (plan.steps.some(({ status }) => status === 'conflict')) throw changedSince(path);
  if (plan.steps.length === 0)
    throw new ProblemError({
      message: `${path} is that way on disk already.`,
      hint: 'If the change is only staged, `git restore --staged` takes it back.',
    });
  return plan;
}
