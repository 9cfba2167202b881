// What differs between two snapshots, for showing.
import type { Range, ReviewFile } from '../../../shared/changes.ts';
import { forEachYielding, mapInBatches } from '../../common/batches.ts';
import type { ObjectStore } from './object-store.ts';
import { Disk, isCovered, type RawPath, shownPath } from './raw-path.ts';
import { EXTERNAL, readNotes } from './snapshot.ts';

const CHANGES: Record<string, ReviewFile['change']> = { A: 'added', D: 'deleted', R: 'renamed' };
const DIFF = ['diff-tree', '-r', '-M', '--no-abbrev'];

export type RawChange = Omit<ReviewFile, 'path' | 'oldPath'> & { path: RawPath; oldPath?: RawPath };

async function listChanges(store: ObjectStore, { from, to }: Range, options: string[]): Promise<RawChange[]> {
  const fields = (await store.run([...DIFF, ...options, '-z', '--raw', '--numstat', from, to])).split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const files: RawChange[] = [];
  const external = new Set<RawChange>();
  let field = next();
  for (; field.startsWith(':'); field = next()) {
    const [oldMode, newMode = '', oldId = '', newId = '', status = ''] = field.slice(1).split(' ');
    const change = CHANGES[status.charAt(0)] ?? 'modified';
    const oldPath = change === 'renamed' ? next() : undefined;
    const file: RawChange = { change, oldPath, path: next(), ids: [oldId, newId], mode: newMode };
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
  if (range.converted || !files.some(({ change }) => change === 'deleted')) return files;
  const ignored = new Set((await readNotes(store, range.to))?.ignored);
  const disk = new Disk(top);
  const stillThere = await mapInBatches(
    files,
    async ({ change, path }) => change === 'deleted' && isCovered(ignored, path) && (await disk.stat(path)),
  );
  return files.filter((_, index) => !stillThere[index]);
}

export const forShowing = ({ path, oldPath, ...rest }: RawChange): ReviewFile => ({
  ...rest,
  path: shownPath(path),
  oldPath: oldPath && shownPath(oldPath),
});
