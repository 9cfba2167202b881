// Works out, path by path, how to apply the change between two snapshots to the files as they are now.
import { MAX_CHECKPOINT_FILE_BYTES, type Range, type RestoreStatus } from '../../../shared/changes.ts';
import { forEachYielding, mapInBatches } from '../../common/batches.ts';
import { rawChanges } from './comparison.ts';
import type { LargeFiles } from './large-files.ts';
import { mergeTexts } from './merge-text.ts';
import type { ObjectStore } from './object-store.ts';
import { obstacleTo } from './obstacles.ts';
import { Disk, foldersAbove, isCovered, type RawPath } from './raw-path.ts';
import { type Entry, isSame, readSnapshot, type Snapshot } from './snapshot.ts';
import type { WorkingTree } from './working-tree.ts';

const LIMIT = `${MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB`;

export interface Step {
  path: RawPath;
  was?: Entry;
  becomes?: Entry;
  status: RestoreStatus;
  note?: string;
  /** The path whose deletion makes a rename with this step. The two are listed and chosen as one. */
  movedFrom?: RawPath;
}

export interface Plan {
  /** The files as they are, with every one that a step would replace. */
  now: Snapshot;
  target: Snapshot;
  steps: Step[];
}

export interface Wanted {
  /** Absent for the files as they are now. */
  from?: string;
  to: string;
  /** True when the two snapshots differ in just what a restore wrote, ignored or not. */
  exact: boolean;
  byOthers?: RawPath[];
}

export interface PlanTools {
  /** It reads the snapshots. */
  store: ObjectStore;
  tree: WorkingTree;
  large: LargeFiles;
}

async function differing(from: Snapshot, to: Snapshot): Promise<RawPath[]> {
  const paths: RawPath[] = [];
  await forEachYielding(from.entries, ([path, entry]) => !isSame(entry, to.entries.get(path)) && paths.push(path));
  await forEachYielding(to.entries.keys(), (path) => !from.entries.has(path) && paths.push(path));
  return paths.sort();
}

const hasSameContent = (a: Entry | undefined, b: Entry | undefined): boolean => a?.id === b?.id && a?.kind === b?.kind;

/** Nothing if the path is as wanted already. */
function stepFor(path: RawPath, was?: Entry, from?: Entry, to?: Entry): Step | undefined {
  const allFiles = [was, from, to].every((entry) => entry && entry.kind !== 'link');
  // Content and permissions are taken back each by itself, so a later change to one survives.
  const content = allFiles && hasSameContent(from, to) ? was : to;
  const permissions = allFiles && from?.permissions === to?.permissions ? was?.permissions : to?.permissions;
  const becomes = content && { ...content, permissions: permissions ?? content.permissions };
  if (isSame(was, becomes)) return undefined;
  if (hasSameContent(was, from) || hasSameContent(was, becomes)) return { path, was, becomes, status: 'clean' };
  const note = was ? 'It was changed again later, and that would go too.' : 'It was deleted later.';
  return { path, was, becomes, status: 'conflict', note };
}

async function mergeLaterChanges(store: ObjectStore, steps: Step[], from: Snapshot): Promise<void> {
  const merges = steps.flatMap((step) => {
    const { was, becomes, status, path } = step;
    const base = from.entries.get(path);
    if (status !== 'conflict' || was?.kind !== 'file' || becomes?.kind !== 'file' || base?.kind !== 'file') return [];
    return [{ step, becomes, current: was.id, from: base.id, to: becomes.id }];
  });
  const missing = await store.missing(merges.flatMap((merge) => [merge.from, merge.to]));
  const possible = merges.filter((merge) => !missing.has(merge.from) && !missing.has(merge.to));
  for (const [index, id] of (await mergeTexts(store, possible)).entries()) {
    const merge = possible[index];
    if (id && merge)
      Object.assign(merge.step, { becomes: { ...merge.becomes, id }, status: 'merged', note: 'Later changes stay.' });
  }
}

function block(step: Step, note: string | undefined): void {
  if (note && step.status !== 'blocked') Object.assign(step, { status: 'blocked', note });
}

async function blockUnsaved({ store, large }: PlanTools, steps: Step[]): Promise<void> {
  const blobs = steps.flatMap(({ becomes }) => (becomes && becomes.kind !== 'external' ? becomes.id : []));
  const missing = await store.missing(blobs);
  await mapInBatches(steps, async (step) => {
    const { was, becomes } = step;
    if (was?.kind === 'external' && !(await large.find(was.id)))
      block(step, `It is over ${LIMIT} or unreadable, so it cannot be saved first.`);
    if (becomes?.kind === 'external' && !(await large.find(becomes.id)))
      block(step, `Its earlier content is not held: it was over ${LIMIT}, unreadable, or has been pruned.`);
    if (becomes && missing.has(becomes.id)) block(step, 'git has since discarded its earlier content.');
  });
}

/** A repository that the target lacks is left whole, since its history cannot be saved. It becomes one step. */
async function foldNewRepositories(disk: Disk, steps: Step[], target: Snapshot): Promise<Step[]> {
  const folders = [...new Set(steps.flatMap(({ path, becomes }) => (becomes ? [] : foldersAbove(path))))];
  const hasGit = await mapInBatches(folders, (folder) => disk.stat(`${folder}/.git`));
  const repositories = new Set(folders.filter((_, index) => hasGit[index]));
  if (repositories.size === 0) return steps;
  await forEachYielding(target.entries.keys(), (path) => foldersAbove(path).forEach((up) => repositories.delete(up)));
  const outermost = [...repositories].filter((folder) => !foldersAbove(folder).some((up) => repositories.has(up)));
  const note = 'A git repository, which cannot be saved first. Remove it yourself.';
  return [
    ...steps.filter(({ path }) => !foldersAbove(path).some((folder) => repositories.has(folder))),
    ...outermost.map((folder): Step => ({ path: `${folder}/`, status: 'blocked', note })),
  ];
}

/** Marks the steps that something on the disk stands in the way of, if only these were taken. */
export async function blockObstructed(disk: Disk, steps: Step[]): Promise<void> {
  const possible = steps.filter(({ status }) => status !== 'blocked');
  const deleted = new Set(possible.filter(({ becomes }) => !becomes).map(({ path }) => path));
  await mapInBatches(
    possible.filter(({ was }) => !was),
    async (step) => block(step, await obstacleTo(disk, step.path, deleted)),
  );
}

async function pairRenames({ store, tree }: PlanTools, steps: Step[], range: Range): Promise<void> {
  const clean = new Map(steps.filter(({ status }) => status === 'clean').map((step) => [step.path, step]));
  for (const { path, oldPath = '' } of await rawChanges(store, tree.top, range)) {
    const step = clean.get(path);
    if (step && !step.was && clean.has(oldPath)) step.movedFrom = oldPath;
  }
}

export async function planRestore(tools: PlanTools, wanted: Wanted): Promise<Plan> {
  const { store, tree } = tools;
  const disk = new Disk(tree.top);
  const visible = await readSnapshot(store, await tree.take());
  const target = await readSnapshot(store, wanted.to, visible);
  const from = wanted.from ? await readSnapshot(store, wanted.from, visible) : visible;
  const paths = await differing(from, target);

  const unseen = paths.filter((path) => !visible.entries.has(path));
  const found = await mapInBatches(unseen, (path) => disk.stat(path));
  const ignored = new Set(unseen.filter((_, index) => found[index] && !found[index].isDirectory()));
  const now = ignored.size > 0 ? await readSnapshot(store, await tree.take([...ignored])) : visible;

  let steps: Step[] = [];
  await forEachYielding(paths, (path) => {
    const step = stepFor(path, now.entries.get(path), from.entries.get(path), target.entries.get(path));
    if (step) steps.push(step);
  });
  await mergeLaterChanges(store, steps, from);
  steps = steps.filter(({ was, becomes }) => !isSame(was, becomes));

  const byOthers = new Set(wanted.byOthers);
  const doubtOf = ({ path, becomes }: Step): string | undefined => {
    if (ignored.has(path)) return 'git ignores it now.';
    if (!becomes && isCovered(target.ignored, path)) return 'git ignored it before, so it may have been there.';
    return byOthers.has(path) ? "It changed meanwhile, but not by this turn's calls." : undefined;
  };
  await forEachYielding(wanted.exact ? [] : steps, (step) => {
    const note = doubtOf(step);
    if (note) Object.assign(step, { status: 'doubtful', note });
  });
  if (!wanted.exact) steps = await foldNewRepositories(disk, steps, target);
  await blockUnsaved(tools, steps);
  await blockObstructed(disk, steps);
  if (steps.some(({ was }) => !was) && steps.some(({ becomes }) => !becomes))
    // Only the names matter, and git fails here if it has discarded a blob.
    await pairRenames(tools, steps, { from: from.id, to: target.id }).catch(() => undefined);
  return { now, target, steps };
}
