// Removes the objects that no checkpoint needs, and stores each version of a file as its difference from another.
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mapInBatches } from '../../common/batches.ts';
import { kindOfPath } from '../../common/paths.ts';
import { LARGE_FOLDER } from './large-files.ts';
import type { ObjectStore } from './object-store.ts';
import { type RepositoryStore, TREES_FOLDER } from './repository-store.ts';
import { readMemory } from './scan-memory.ts';
import { EXTERNAL } from './snapshot.ts';

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

/** What a folder takes on the disk, in bytes. */
export async function sizeOf(folder: string): Promise<number> {
  let total = 0;
  for (const name of await namesIn(folder).then((names) => names.map((each) => join(folder, each)))) {
    const stats = await lstat(name).catch(() => undefined);
    total += stats?.isDirectory() ? await sizeOf(name) : Math.max(stats?.size ?? 0, (stats?.blocks ?? 0) * 512);
  }
  return total;
}

/** The last snapshot of each checkout. What is kept of a checkout that has gone is removed. */
async function latestSnapshots(store: ObjectStore): Promise<string[]> {
  const folders = (await namesIn(join(store.folder, TREES_FOLDER))).map((key) => join(store.folder, TREES_FOLDER, key));
  const latest = await mapInBatches(folders, async (folder) => {
    const memory = await readMemory(folder);
    if (!memory || (await kindOfPath(memory.top)) !== 'missing') return memory?.latest;
    await remove(folder);
    return undefined;
  });
  return latest.filter((id) => id !== undefined);
}

/** Packs what `roots` need and `packed` do not, but for what is borrowed. Returns the pack's name. */
async function pack(store: ObjectStore, roots: string[], packed: string[]): Promise<string> {
  const input = [...roots, ...packed.map((id) => `^${id}`)].map((line) => `${line}\n`).join('');
  const objects = await store.run(['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--stdin'], {
    input,
  });
  const options = [
    '--local',
    '--quiet',
    '--threads=1',
    '--window-memory=256m',
    '--delta-base-offset',
    '--max-pack-size=0',
  ];
  return store.line(['pack-objects', ...options, join(store.folder, 'objects', 'pack', 'pack')], { input: objects });
}

async function removeUnusedLargeFiles(store: ObjectStore, roots: string[]): Promise<void> {
  const unused = new Set(await namesIn(join(store.folder, LARGE_FOLDER)));
  for (const root of roots) {
    if (unused.size === 0) return;
    const { stdout } = await store.exec(['ls-tree', '-r', '-z', root]);
    for (const [, id = ''] of stdout.matchAll(new RegExp(`(?:^|\\0)${EXTERNAL} commit (\\w+)`, 'g'))) unused.delete(id);
  }
  for (const id of unused) await remove(join(store.folder, LARGE_FOLDER, id));
}

/** Snapshots go on being taken during the slow part. `needed` gives those that checkpoints name. */
export async function compact(repository: RepositoryStore, needed: () => Promise<string[]>): Promise<void> {
  const { objects: store, lock } = repository;
  const roots = async (): Promise<string[]> => [
    ...new Set([...(await needed()), ...repository.recent, ...(await latestSnapshots(store))]),
  ];
  const first = await roots();
  const packs = [await pack(store, first, [])];
  await lock.exclusive(async () => {
    const all = await roots();
    const known = new Set(first);
    const added = all.filter((id) => !known.has(id));
    if (added.length > 0) packs.push(await pack(store, added, first));
    const objects = join(store.folder, 'objects');
    for (const name of await namesIn(objects)) if (/^[0-9a-f]{2}$/.test(name)) await remove(join(objects, name));
    for (const name of await namesIn(join(objects, 'pack')))
      if (!packs.some((kept) => name.startsWith(`pack-${kept}.`))) await remove(join(objects, 'pack', name));
    await removeUnusedLargeFiles(store, all);
  });
}
