// Works out what a commit would hold. The preview and the commit share these steps, which is what makes them agree.
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitFile, CommitPreview } from '../../shared/changes.ts';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import { someOf } from '../../shared/text.ts';
import { filteredPaths, filterGaps } from './filter-gaps.ts';
import { type Checkout, type Git, outputOf, type StatusEntry } from './git.ts';
import { ABSENT, type Change, IndexFile, isSame, SUBMODULE } from './index-file.ts';

/** A file system's clock can lag behind the system's by a tick. */
const CLOCK_TICK_MS = 20;

/** What a commit goes on top of. */
export interface Position {
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  /** `head`, or else the empty tree. */
  base: string;
  /** The other side of a merge or cherry-pick that the commit concludes. */
  merging?: string;
}

/** What the person was shown. */
export interface Shown {
  position: Position;
  changes: Change[];
  /** Deleted only because a file or folder takes their place. git is told not to look at them. */
  displaced: string[];
  at: number;
  preview: CommitPreview;
}

export const changedSince = (what: string): ProblemError =>
  new ProblemError({
    message: `${what} changed since you looked, so nothing was committed.`,
    hint: 'Check the new list, then commit again.',
  });

export async function positionOf(git: Git, top: string): Promise<Position> {
  const [branch, head, merge, pick] = await Promise.all([
    git.branch(top),
    ...['HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD'].map((name) => git.commitOf(top, name)),
  ]);
  const base = head ?? outputOf(await git.exec(top, ['hash-object', '-t', 'tree', '--stdin'])).trim();
  return { branch, head, base, merging: merge ?? pick };
}

async function statusOf(git: Git, top: string): Promise<StatusEntry[]> {
  const [entries, conflicted] = await Promise.all([git.uncommitted(top), git.conflicts(top)]);
  if (conflicted.length === 0) return entries;
  throw new ProblemError({
    message: `These still have conflicts: ${someOf(conflicted)}`,
    hint: 'Resolve them and `git add` them first.',
  });
}

const pathsWhere = (entries: StatusEntry[], status: RegExp): string[] =>
  entries.filter((entry) => status.test(entry.status)).map(({ path }) => path);

/** Stages these entries as `git add` would, and returns all that the index then changes. */
export async function stage(index: IndexFile, base: string, entries: StatusEntry[], store: boolean): Promise<Change[]> {
  await index.remove(pathsWhere(entries, /^.D/));
  const onDisk = pathsWhere(entries, /^.[^ D]/).filter((path) => !path.endsWith('/'));
  await index.add(onDisk, { store });
  const changes = await index.changesSince(base);
  // After `git rm --cached`, adding an unchanged file again would only cancel what the person asked for.
  const removed = new Set(pathsWhere(entries, /^D /));
  for (const { path } of changes) removed.delete(path);
  if (removed.size === 0) return changes;
  await index.remove([...removed]);
  return index.changesSince(base);
}

async function fileOf({ path, from, to }: Change, top: string, status = ''): Promise<CommitFile> {
  if (to.mode === ABSENT) {
    const stays = status === 'D ' && (await lstat(join(top, path)).catch(() => undefined))?.isDirectory() === false;
    return { path, change: 'deleted', note: stays ? 'stays on disk' : undefined };
  }
  const partlyStaged = /^[AMT][MT]/.test(status) ? 'with its unstaged changes' : undefined;
  return {
    path,
    change: from.mode === ABSENT ? 'added' : 'modified',
    note: to.mode === SUBMODULE ? "the submodule's commit" : partlyStaged,
  };
}

function unlisted(entries: StatusEntry[]): Problem[] {
  const nested = pathsWhere(entries, /^\?/).filter((path) => path.endsWith('/'));
  const misnamed = pathsWhere(entries, /^.[^ ]/).filter((path) => path.includes('\uFFFD'));
  const warning = (paths: string[], why: string, hint: string): Problem[] =>
    paths.length > 0 ? [{ message: `Left out, ${why}: ${someOf(paths)}`, hint }] : [];
  return [
    ...warning(nested, 'as a repository of its own', 'Add it with `git submodule add`, or ignore it.'),
    ...warning(misnamed, 'as the name is not UTF-8', 'Stage it with `git add` first.'),
  ];
}

/** It changes neither the index nor git's objects. */
export async function previewCommit(git: Git, checkout: Checkout): Promise<Shown> {
  const { top } = checkout;
  const at = Date.now();
  const [position, entries] = await Promise.all([positionOf(git, top), statusOf(git, top)]);
  const changes = await IndexFile.scratch(git, checkout, (index) => stage(index, position.base, entries, false));
  const tracked = new Map(entries.filter(({ status }) => status !== '??').map(({ path, status }) => [path, status]));
  const files = await Promise.all(changes.map((change) => fileOf(change, top, tracked.get(change.path))));
  const stored = changes.filter(({ to }) => to.mode !== ABSENT).map(({ path }) => path);
  const preview = {
    branch: position.branch,
    files,
    whole: position.merging !== undefined,
    warnings: [...(await filterGaps(git, top, stored, 'in')), ...unlisted(entries)],
    fingerprint: createHash('sha256')
      .update(JSON.stringify([position, changes]))
      .digest('hex'),
  };
  const displaced = files
    .filter(({ path, change }) => change === 'deleted' && !tracked.get(path)?.includes('D'))
    .map(({ path }) => path);
  return { position, changes, displaced, at, preview };
}

/** Leaves out files that nobody has written to since `at`, but whose filter gives other bytes each time, as a salt does. */
async function reallyChanged(git: Git, top: string, paths: string[], at: number): Promise<string[]> {
  if (paths.length === 0) return [];
  const changed = new Set(paths);
  for (const path of [...(await filteredPaths(git, top, paths)).values()].flat()) {
    const stats = await lstat(join(top, path)).catch(() => undefined);
    if (stats && stats.ctimeMs < at - CLOCK_TICK_MS) changed.delete(path);
  }
  return [...changed];
}

/**
 * Makes a copy of the person's index hold the `chosen` changes as they were shown, and no others. `keepsStaged` is false
 * if something that the person had staged was taken out of the copy.
 */
export async function prepareIndex(
  git: Git,
  top: string,
  index: IndexFile,
  { position: { base }, changes: shown, displaced, at }: Shown,
  chosen: Set<string>,
): Promise<{ changes: Change[]; keepsStaged: boolean }> {
  const entries = (await statusOf(git, top)).filter(({ path }) => chosen.has(path));
  await index.remove(displaced.filter((path) => chosen.has(path)));
  const staged = await stage(index, base, entries, true);
  const now = new Map(staged.map(({ path, to }) => [path, to]));
  const wanted = shown.filter(({ path }) => chosen.has(path));
  const differing = wanted.filter(({ path, to }) => !isSame(to, now.get(path)));
  const reshaped = differing.filter(({ path, to }) => to.mode !== now.get(path)?.mode).map(({ path }) => path);
  const rewritten = differing.map(({ path }) => path);
  const changed = reshaped.length > 0 ? rewritten : await reallyChanged(git, top, rewritten, at);
  if (changed.length > 0) throw changedSince(someOf(changed));

  const others = staged.filter(({ path }) => !chosen.has(path));
  if (others.length === 0) return { changes: staged, keepsStaged: true };
  await index.revert(others);
  const changes = await index.changesSince(base);
  const held = new Set(changes.map(({ path }) => path));
  const clashing = [...held, ...chosen].filter((path) => held.has(path) !== chosen.has(path));
  if (clashing.length === 0) return { changes, keepsStaged: false };
  throw new ProblemError({
    message: `${someOf(clashing)} takes the place of a file or folder whose removal you left out.`,
    hint: 'Tick both, or neither.',
  });
}
