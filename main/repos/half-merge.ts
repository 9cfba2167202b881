// Takes back a merge that stopped at any point. `git merge --abort` cannot: git notes a merge only after it has written
// the files and run the first hook, and aborting also discards whatever anyone has staged since.
import { lstat, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Checkout, type Git, outputOf } from './git.ts';
import { ABSENT, type Change, changesBetween, IndexFile, nulTerminated, SUBMODULE } from './index-file.ts';

export interface PlannedMerge {
  checkout: Checkout;
  before: string;
  tip: string;
  /** The tree that it should give, conflict markers included. A git before 2.38 cannot work that out. */
  result?: string;
}

/** The paths that a merge writes. */
export async function changesOf(git: Git, { checkout: { top }, before, tip, result }: PlannedMerge): Promise<Change[]> {
  if (result) return changesBetween(git, top, before, result);
  const fork = (await git.value(top, ['merge-base', before, tip])) ?? tip;
  const theirs = new Set((await changesBetween(git, top, fork, tip)).map(({ path }) => path));
  return (await changesBetween(git, top, before, tip)).filter(({ path }) => theirs.has(path));
}

/** Those of a merge's paths that differ from the last commit, in the index or on disk. */
export async function touched(git: Git, top: string, changes: Change[]): Promise<Change[]> {
  const listed = new Set((await git.uncommitted(top)).map(({ path }) => path));
  const found: Change[] = [];
  for (const change of changes) {
    // An ignored file is not listed.
    const inTheWay = change.from.mode === ABSENT && (await isFileOrLink(join(top, change.path)));
    if (inTheWay || listed.has(change.path)) found.push(change);
  }
  return found;
}

async function isFileOrLink(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined))?.isDirectory() === false;
}

const isFileChange = ({ from, to }: Change): boolean => from.mode !== SUBMODULE && to.mode !== SUBMODULE;

/** The paths whose content is neither the last commit's nor the merge's, and so is someone's work. */
export async function editedSince(git: Git, { checkout, before }: PlannedMerge, changes: Change[]): Promise<string[]> {
  const written = new Map<string, string>();
  for (const { path, to } of changes.filter(isFileChange)) {
    const stats = await lstat(join(checkout.top, path)).catch(() => undefined);
    // git empties a file before it writes it.
    if (stats && !stats.isDirectory() && stats.size > 0) written.set(path, to.id);
  }
  return IndexFile.scratch(git, checkout, async (index) => {
    await index.add([...written.keys()], { store: false });
    const differing = await index.changesSince(before);
    return differing.filter(({ path, to }) => written.has(path) && written.get(path) !== to.id).map(({ path }) => path);
  });
}

async function removeWithEmptyFolders(top: string, path: string): Promise<void> {
  if (await isFileOrLink(join(top, path))) await rm(join(top, path));
  try {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) await rmdir(join(top, folder));
  } catch {
    // The folder holds something else.
  }
}

/** Puts these paths back in the index, and on disk too unless they are `spared`. */
export async function putBack(git: Git, { top, own }: Checkout, changes: Change[], spared: string[]): Promise<void> {
  const index = new IndexFile(git, top, join(own, 'index'));
  await index.revert(changes);
  const files = changes.filter((change) => isFileChange(change) && !spared.includes(change.path));
  for (const { path, from } of files) if (from.mode === ABSENT) await removeWithEmptyFolders(top, path);
  const old = files.filter(({ from }) => from.mode !== ABSENT).map(({ path }) => path);
  if (old.length > 0) await index.run(['checkout-index', '--force', '--index', '-z', '--stdin'], nulTerminated(old));
}

/** Drops git's note that this merge is under way. */
export async function forgetMerge(git: Git, { checkout: { top }, tip }: PlannedMerge): Promise<void> {
  if ((await git.commitOf(top, 'MERGE_HEAD')) === tip) outputOf(await git.exec(top, ['merge', '--quit']));
}
