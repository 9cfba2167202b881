// The only code in checkpoints that changes a working tree. It touches the paths of its steps, and their folders.
import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, readFile, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { mapInBatches } from '../../common/batches.ts';
import { Disk, foldersAbove, isCovered, onDisk, type RawPath } from './raw-path.ts';
import type { Plan, PlanTools, Step } from './restore-plan.ts';
import { type Entry, executable, type Snapshot } from './snapshot.ts';

/** Beside a file until it is whole, so that a kill leaves the old one or the new. */
const PARTIAL = '.gatehouse-partial';

const parentOf = (path: RawPath): RawPath => path.slice(0, path.lastIndexOf('/') + 1);

export interface Failure {
  step: Step;
  reason: string;
}

/** Fails on anything but folders. */
async function removeEmptyFolder(top: string, folder: RawPath): Promise<void> {
  for (const entry of await readdir(onDisk(top, folder), { encoding: 'latin1', withFileTypes: true }))
    if (entry.isDirectory()) await removeEmptyFolder(top, `${folder}/${entry.name}`);
  await rmdir(onDisk(top, folder));
}

async function makeFolders(top: string, path: RawPath, { permissions, usual }: Snapshot): Promise<void> {
  const disk = new Disk(top);
  for (const folder of foldersAbove(path)) {
    if ((await disk.folder(folder))?.isDirectory()) continue;
    await mkdir(onDisk(top, folder), 0o700);
    // Without the owner's rights, its files could not be written.
    await chmod(onDisk(top, folder), (permissions.get(`${folder}/`) ?? executable(usual)) | 0o700);
  }
}

async function writeFile(
  top: string,
  { path, was }: Step,
  { kind, permissions }: Entry,
  source: string,
): Promise<void> {
  const partial = onDisk(top, parentOf(path) + PARTIAL);
  await rm(partial, { force: true });
  try {
    if (kind === 'link') await symlink(await readFile(source), partial);
    else {
      await copyFile(source, partial, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      await chmod(partial, permissions);
    }
    const present = was ? undefined : await new Disk(top).stat(path);
    if (present?.isDirectory()) await removeEmptyFolder(top, path);
    else if (present) throw new Error('Something has taken its place.');
    await rename(partial, onDisk(top, path));
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}

/** Removes the folders that the deletions have emptied, unless the target had them. */
async function removeEmptied(
  top: string,
  deleted: RawPath[],
  { emptyFolders }: Snapshot,
  keep: RawPath,
): Promise<void> {
  const folders = [...new Set(deleted.flatMap(foldersAbove))].sort().reverse();
  for (const folder of folders)
    if (!isCovered(emptyFolders, folder) && !`${keep}/`.startsWith(`${folder}/`))
      await rmdir(onDisk(top, folder)).catch(() => undefined);
}

/** Takes each step that it can, and returns those that failed. `keep` is the session's own folder. */
export async function writeFiles(
  { store, tree: { top }, large }: PlanTools,
  { steps, target }: Plan,
  keep: RawPath,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  const attempt = (step: Step, work: Promise<void>): Promise<unknown> =>
    work.catch((error: NodeJS.ErrnoException) => failures.push({ step, reason: error.code ?? error.message }));
  await store.inScratch(async (scratch) => {
    // First, so that a full disk stops it before anything has changed.
    await store.extract(
      steps.flatMap(({ becomes }) => (becomes && becomes.kind !== 'external' ? becomes.id : [])),
      scratch,
    );
    const deletions = steps.filter(({ becomes }) => !becomes);
    await mapInBatches(deletions, (step) => attempt(step, unlink(onDisk(top, step.path))));
    for (const step of steps) {
      const { path, becomes } = step;
      if (!becomes) continue;
      const write = async (): Promise<void> => {
        const source = becomes.kind === 'external' ? await large.find(becomes.id) : undefined;
        await makeFolders(top, path, target);
        await writeFile(top, step, becomes, source ?? join(scratch, becomes.id));
      };
      await attempt(step, write());
    }
    await removeEmptied(
      top,
      deletions.map(({ path }) => path),
      target,
      keep,
    );
  });
  return failures;
}

/** What a restore that was killed can have left beside these paths. */
export async function removePartials(top: string, paths: RawPath[]): Promise<void> {
  const disk = new Disk(top);
  for (const folder of new Set(paths.map(parentOf)))
    if (await disk.stat(folder + PARTIAL)) await unlink(onDisk(top, folder + PARTIAL));
}
