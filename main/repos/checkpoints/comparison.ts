// What differs between two snapshots, for showing.
import { stat } from 'node:fs/promises';
import {
  type ChangedFile,
  type FileDiff,
  MAX_CHECKPOINT_FILE_BYTES,
  MAX_DIFF_FILE_BYTES,
  type Range,
} from '../../../shared/changes.ts';
import { forEachYielding, mapInBatches } from '../../common/batches.ts';
import type { LargeFiles } from './large-files.ts';
import type { ObjectStore } from './object-store.ts';
import { Disk, isCovered, type RawPath, shownPath } from './raw-path.ts';
import { EXTERNAL, readNotes } from './snapshot.ts';

const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS: Record<string, string> = { 100644: 'a file', 100755: 'an executable', 120000: 'a link' };
const DIFF = ['diff-tree', '-r', '-M'];

export type RawChange = Omit<ChangedFile, 'path' | 'oldPath'> & { path: RawPath; oldPath?: RawPath };

async function listChanges(store: ObjectStore, { from, to }: Range, options: string[]): Promise<RawChange[]> {
  const fields = (await store.run([...DIFF, ...options, '-z', '--raw', '--numstat', from, to])).split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const files: RawChange[] = [];
  const external = new Set<RawChange>();
  let field = next();
  for (; field.startsWith(':'); field = next()) {
    const [oldMode, newMode, , , status = ''] = field.slice(1).split(' ');
    const change = CHANGES[status.charAt(0)] ?? 'modified';
    const file = { change, oldPath: change === 'renamed' ? next() : undefined, path: next() };
    files.push(file);
    if (oldMode === EXTERNAL || newMode === EXTERNAL) external.add(file);
  }
  await forEachYielding(files, (file) => {
    const [added, removed] = field.split('\t').map(Number);
    if (added !== undefined && removed !== undefined && added >= 0 && !external.has(file))
      file.lines = { added, removed };
    // A rename's counts are followed by its two names.
    for (let skipped = 0; skipped < (file.oldPath ? 3 : 1); skipped++) field = next();
  });
  return files;
}

/** A file that has become ignored is missing from the later snapshot, but has not been deleted. */
export async function rawChanges(
  store: ObjectStore,
  top: string,
  range: Range,
  options: string[] = [],
): Promise<RawChange[]> {
  if (range.from === range.to) return [];
  const files = await listChanges(store, range, options);
  if (!files.some(({ change }) => change === 'deleted')) return files;
  const ignored = new Set((await readNotes(store, range.to))?.ignored);
  const disk = new Disk(top);
  const stillThere = await mapInBatches(
    files,
    async ({ change, path }) => change === 'deleted' && isCovered(ignored, path) && (await disk.stat(path)),
  );
  return files.filter((_, index) => !stillThere[index]);
}

export const forShowing = ({ path, oldPath, ...rest }: RawChange): ChangedFile => ({
  ...rest,
  path: shownPath(path),
  oldPath: oldPath && shownPath(oldPath),
});

const inBytes = (sizes: number[]): string => `${sizes.map((size) => size.toLocaleString('en-US')).join(' → ')} bytes`;

async function externalNote(large: LargeFiles, header: string): Promise<string> {
  const ids = [...header.matchAll(/^[-+]Subproject commit (\w+)/gm)].map(([, id = '']) => id);
  const files = await Promise.all(ids.map((id) => large.find(id)));
  const found = files.filter((file) => file !== undefined);
  if (found.length < files.length)
    return `Not compared: it is over ${MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB or unreadable, so checkpoints do not hold it.`;
  return `A file in git LFS: ${inBytes(await Promise.all(found.map(async (file) => (await stat(file)).size)))}.`;
}

export async function diffFile(
  store: ObjectStore,
  large: LargeFiles,
  { from, to }: Range,
  { path, oldPath = path }: Pick<ChangedFile, 'path' | 'oldPath'>,
): Promise<FileDiff> {
  const paths = [oldPath, path].map((each) => `:(literal)${each}`);
  const patch = shownPath(await store.run([...DIFF, '--patch', '--submodule=short', from, to, '--', ...paths]));
  if (/^(index \S+|(new|deleted) file mode) 160000$/m.test(patch))
    return { hunks: '', note: await externalNote(large, patch) };
  const start = patch.search(/^@@/m);
  const header = start < 0 ? patch : patch.slice(0, start);
  const hunks = start < 0 ? '' : patch.slice(start).replace(/\n$/, '');
  if (/^Binary files /m.test(header)) {
    const sizes = await Promise.all(
      [`${from}:${oldPath}`, `${to}:${path}`].map((name) => store.exec(['cat-file', '-s', name])),
    );
    const bytes = sizes.filter(({ code }) => code === 0).map(({ stdout }) => Number(stdout));
    const what = bytes.some((size) => size > MAX_DIFF_FILE_BYTES)
      ? `Over ${MAX_DIFF_FILE_BYTES / 2 ** 20} MiB, so not compared`
      : 'A binary file';
    return { hunks, note: `${what}: ${inBytes(bytes)}.` };
  }
  const [, was = '', is = ''] = /^old mode (\d+)\nnew mode (\d+)/m.exec(header) ?? [];
  if (was) return { hunks, note: `It was ${KINDS[was]}, and is ${KINDS[is]}.` };
  return {
    hunks,
    note: hunks ? undefined : oldPath === path ? 'An empty file.' : 'Renamed, and otherwise the same.',
  };
}
