import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import {
  type ChangedFile,
  type FileDiff,
  MAX_CHECKPOINT_FILE_BYTES,
  MAX_DIFF_FILE_BYTES,
  type Range,
} from '../../../shared/changes.ts';
import { shownPath } from '../checkpoints/raw-path.ts';
import { EXTERNAL } from '../checkpoints/snapshot.ts';
import type { SessionCheckout } from '../checkpoints/tracks.ts';
import type { Version } from '../index-file.ts';
import { encodingOf, invisibleChanges } from './invisible-changes.ts';

const MAX_IMAGE_BYTES = 5 * 2 ** 20;
const KINDS: Record<string, string> = { 100644: 'a file', 100755: 'an executable', 120000: 'a link' };
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
  '.avif': 'avif',
  '.bmp': 'bmp',
  '.ico': 'x-icon',
};

export type ComparedFile = Range & Pick<ChangedFile, 'path' | 'oldPath'>;
type Reader = Pick<SessionCheckout, 'store' | 'large'>;

interface Content {
  size: number;
  read: () => Promise<Buffer>;
}

export async function versionsOf(
  { store }: Reader,
  { from, to, path, oldPath = path }: ComparedFile,
): Promise<[Version?, Version?]> {
  const at = async (snapshot: string, name: string): Promise<Version | undefined> => {
    const [, mode, id] =
      /^(\d+) (?:blob|commit) (\w+)\t/.exec(
        await store.run(['--literal-pathspecs', 'ls-tree', snapshot, '--', name]),
      ) ?? [];
    return mode && id ? { mode, id } : undefined;
  };
  return Promise.all([at(from, oldPath), at(to, path)]);
}

/** Nothing for a file that checkpoints do not hold. */
async function contentOf({ store, large }: Reader, { mode, id }: Version): Promise<Content | undefined> {
  if (mode !== EXTERNAL) {
    const size = Number(await store.line(['cat-file', '-s', id]));
    return { size, read: async () => Buffer.from(await store.run(['cat-file', 'blob', id]), 'latin1') };
  }
  const file = await large.find(id);
  return file === undefined ? undefined : { size: (await stat(file)).size, read: () => readFile(file) };
}

async function withoutLines(reader: Reader, path: string, versions: [Version?, Version?]): Promise<FileDiff> {
  const [before, after] = await Promise.all(versions.map(async (version) => version && contentOf(reader, version)));
  const contents = [before, after].filter((content) => content !== undefined);
  if (contents.length < versions.filter(Boolean).length) {
    const limit = `${MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB`;
    return { hunks: '', note: `Not compared: it is over ${limit} or unreadable, so checkpoints do not hold it.` };
  }
  const noted = (what: string): FileDiff => ({
    hunks: '',
    note: `${what}: ${contents.map(({ size }) => size.toLocaleString('en-US')).join(' → ')} bytes.`,
  });
  const largest = Math.max(...contents.map(({ size }) => size));
  const type = IMAGE_TYPES[extname(path).toLowerCase()];
  if (type && largest <= MAX_IMAGE_BYTES) {
    const address = async (content?: Content): Promise<string | undefined> =>
      content && `data:image/${type};base64,${(await content.read()).toString('base64')}`;
    return { ...noted('An image'), images: { before: await address(before), after: await address(after) } };
  }
  if (versions.some((version) => version?.mode === EXTERNAL)) return noted('A file in git LFS');
  if (largest > MAX_DIFF_FILE_BYTES) return noted(`Over ${MAX_DIFF_FILE_BYTES / 2 ** 20} MiB, so not compared`);
  const encodings = new Set(
    await Promise.all(contents.map(async ({ read }) => encodingOf((await read()).toString('latin1')))),
  );
  if (!encodings.has('UTF-16')) return noted('A binary file');
  return noted(
    encodings.size > 1 ? `Encoding: ${[...encodings].join(' → ')}. Its size` : 'Text in UTF-16, which is not compared',
  );
}

export async function diffFile(reader: Reader, file: ComparedFile): Promise<FileDiff> {
  const { from, to, converted, path, oldPath = path } = file;
  const paths = [oldPath, path].map((each) => `:(literal)${each}`);
  const patch = await reader.store.run([
    'diff-tree',
    '-r',
    '-M',
    '--patch',
    '--submodule=short',
    from,
    to,
    '--',
    ...paths,
  ]);
  const isExternal = /^(index \S+|(new|deleted) file mode) 160000$/m.test(patch);
  const start = patch.search(/^@@/m);
  const header = start < 0 ? patch : patch.slice(0, start);
  if (isExternal && converted) return { hunks: '', note: 'A submodule, at another commit.' };
  if (isExternal || /^Binary files /m.test(header)) return withoutLines(reader, path, await versionsOf(reader, file));

  const hunks = start < 0 ? '' : patch.slice(start).replace(/\n$/, '');
  const { sentences, only } = invisibleChanges(hunks);
  const [, was = '', is = ''] = /^old mode (\d+)\nnew mode (\d+)/m.exec(header) ?? [];
  if (was) sentences.push(`It was ${KINDS[was]}, and is ${KINDS[is]}.`);
  if (only) sentences.push('No text has changed.');
  if (!hunks && !was) sentences.push(oldPath === path ? 'An empty file.' : 'Renamed, and otherwise the same.');
  return { hunks: only ? '' : shownPath(hunks), note: sentences.join(' ') || undefined };
}
