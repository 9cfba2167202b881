// A snapshot is a git commit. Its tree holds the files, and its message holds what a tree cannot. The first release's
// snapshots are bare trees.
import { z } from 'zod';
import { forEachYielding } from '../../common/batches.ts';
import type { ObjectStore } from './object-store.ts';
import type { RawPath } from './raw-path.ts';

/** git's mode for an entry whose content is not one of its objects: a file in LFS, or one that could not be saved. */
export const EXTERNAL = '160000';
const LINK = '120000';
const EXECUTABLE = '100755';

export interface Entry {
  kind: 'file' | 'link' | 'external';
  id: string;
  permissions: number;
}

const notesSchema = z.object({
  /** The permissions of most files. */
  usual: z.number(),
  /** Those that differ from the usual. A folder ends in a slash. */
  permissions: z.array(z.tuple([z.string(), z.number()])),
  ignored: z.array(z.string()),
  emptyFolders: z.array(z.string()),
});
export type Notes = z.infer<typeof notesSchema>;

export interface Snapshot {
  id: string;
  entries: Map<RawPath, Entry>;
  usual: number;
  permissions: Map<RawPath, number>;
  ignored: Set<RawPath>;
  emptyFolders: Set<RawPath>;
}

/** Whoever may read it may run it. */
export const executable = (permissions: number): number => permissions | ((permissions & 0o444) >> 2);

export const isSame = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.id === b?.id && a?.kind === b?.kind && a?.permissions === b?.permissions;

function gitMode({ kind, permissions }: Entry): string {
  if (kind !== 'file') return kind === 'link' ? LINK : EXTERNAL;
  return permissions & 0o100 ? EXECUTABLE : '100644';
}

/** Equal files give an equal id, since the commit has no parent and no time. */
export function writeSnapshot(store: ObjectStore, tree: string, notes: Notes): Promise<string> {
  const who = 'Gatehouse <gatehouse@localhost> 0 +0000';
  const input = `tree ${tree}\nauthor ${who}\ncommitter ${who}\n\n${JSON.stringify(notes)}\n`;
  return store.line(['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
}

/** Nothing for a bare tree. */
export async function readNotes(store: ObjectStore, id: string): Promise<Notes | undefined> {
  const { code, stdout } = await store.exec(['cat-file', 'commit', id]);
  return code === 0 ? notesSchema.parse(JSON.parse(stdout.slice(stdout.indexOf('\n\n')))) : undefined;
}

/** A bare tree knows only which files are executable, and takes the rest of their permissions from `like`. */
export async function readSnapshot(store: ObjectStore, id: string, like?: Snapshot): Promise<Snapshot> {
  const [notes, listing] = await Promise.all([readNotes(store, id), store.list(['ls-tree', '-r', '-z', id])]);
  const usual = notes?.usual ?? like?.usual ?? 0o644;
  const permissions = new Map(notes?.permissions ?? like?.permissions);
  const entries = new Map<RawPath, Entry>();
  await forEachYielding(listing, (line) => {
    const tab = line.indexOf('\t');
    const [mode, , blob = ''] = line.slice(0, tab).split(' ');
    const path = line.slice(tab + 1);
    const known = permissions.get(path);
    if (mode === LINK) entries.set(path, { kind: 'link', id: blob, permissions: 0 });
    else if (mode === EXTERNAL) entries.set(path, { kind: 'external', id: blob, permissions: known ?? usual });
    else {
      const plain = (known ?? usual) & ~0o111;
      const derived = mode === EXECUTABLE ? executable(plain) : plain;
      entries.set(path, { kind: 'file', id: blob, permissions: notes ? (known ?? derived) : derived });
    }
  });
  return {
    id,
    entries,
    usual,
    permissions,
    ignored: new Set(notes?.ignored),
    emptyFolders: new Set(notes?.emptyFolders),
  };
}

/** The snapshot that `base` becomes when these entries are replaced, or removed. */
export async function amendSnapshot(
  store: ObjectStore,
  base: Snapshot,
  changes: { path: RawPath; becomes?: Entry }[],
): Promise<string> {
  const permissions = new Map(base.permissions);
  const lines: string[] = [];
  await forEachYielding(changes, ({ path, becomes }) => {
    lines.push(becomes ? `${gitMode(becomes)} ${becomes.id}\t${path}\0` : `0 ${base.id}\t${path}\0`);
    if (becomes && becomes.kind !== 'link' && becomes.permissions !== base.usual)
      permissions.set(path, becomes.permissions);
    else permissions.delete(path);
  });
  const tree = await store.inScratch(async (scratch) => {
    const call = { top: scratch, index: `${scratch}/index` };
    await store.run(['read-tree', base.id], call);
    await store.run(['update-index', '-z', '--index-info'], { ...call, input: lines.join('') });
    return store.line(['write-tree', '--missing-ok'], call);
  });
  return writeSnapshot(store, tree, {
    usual: base.usual,
    permissions: [...permissions],
    ignored: [...base.ignored],
    emptyFolders: [...base.emptyFolders],
  });
}
