import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { chmodSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spliceLines } from '../../main/repos/hunks.ts';
import { parseHunks, reviewRows } from '../../renderer/changes/review/review-rows.ts';
import { tracked } from '../support/checkpoints.ts';

test('changes show new, renamed, binary and huge files, in all or per turn', async () => {
  const long = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
  const { machine, repo, core, place, turn, write } = await tracked({
    'old name.txt': long,
    'gone.txt': 'bye\n',
    'run.sh': 'x',
  });
  const first = await turn(() => write({ 'README.md': '# changed\n' }));
  write({ 'by-hand.txt': 'mine\n' });
  const second = await turn(() => {
    for (const name of ['old name.txt', 'gone.txt']) rmSync(join(repo, name));
    write({
      'new name.txt': `${long}more\n`,
      'a.bin': 'PNG\0',
      'big.txt': 'text\n'.repeat(2_200_000),
      'vast.bin': '',
      'nested/x': '',
    });
    truncateSync(join(repo, 'vast.bin'), 101 * 2 ** 20);
    machine.git(join(repo, 'nested'), 'init', '-q');
    chmodSync(join(repo, 'run.sh'), 0o755);
  });
  const paths = async (id?: string) => (await core.reviews.changes(place, id)).files.map(({ path }) => path);
  expect(await paths(first)).toEqual(['README.md']);
  expect(await paths()).toEqual(expect.arrayContaining(['README.md', 'by-hand.txt', 'a.bin']));
  const { files, ...range } = await core.reviews.changes(place, second);
  expect(files).toMatchObject([
    { path: 'a.bin', change: 'added' },
    { path: 'big.txt', change: 'added' },
    { path: 'gone.txt', change: 'deleted', lines: { added: 0, removed: 1 } },
    { path: 'nested/x', change: 'added', lines: { added: 0, removed: 0 } },
    { path: 'new name.txt', oldPath: 'old name.txt', change: 'renamed', lines: { added: 1, removed: 0 } },
    { path: 'run.sh', change: 'modified', lines: { added: 0, removed: 0 } },
    { path: 'vast.bin', change: 'added' },
  ]);
  expect(await Promise.all(files.map((file) => core.reviews.diff(place, { ...range, ...file })))).toEqual([
    { hunks: '', note: 'A binary file: 4 bytes.' },
    { hunks: '', note: 'Over 10 MiB, so not compared: 11,000,000 bytes.' },
    { hunks: '@@ -1 +0,0 @@\n-bye' },
    { hunks: '', note: 'An empty file.' },
    { hunks: expect.stringMatching(/^@@.*\n( line \d+\n){3}\+more$/) },
    { hunks: '', note: 'It was a file, and is an executable.' },
    { hunks: '', note: expect.stringContaining('over 100 MiB') },
  ]);
});

test('edits in a submodule and in a nested repository show, and are undone', async () => {
  const { machine, repo, core, place, turn, undo, write, read } = await tracked();
  const library = machine.repo('library', { 'a.js': '1', '.gitignore': 'out\n' });
  machine.git(repo, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'sub');
  machine.git(repo, 'clone', '-q', library, 'vendor/nested');
  machine.git(repo, 'worktree', 'add', '-q', 'trees/own');
  const id = await turn(() =>
    write({ 'sub/a.js': '2', 'sub/out': 'x', 'vendor/nested/b.js': '2', 'trees/own/c': '2' }),
  );
  expect((await core.reviews.changes(place, id)).files.map(({ path }) => path)).toEqual([
    'sub/a.js',
    'vendor/nested/b.js',
  ]);
  await undo(id);
  expect([read('sub/a.js'), machine.git(join(repo, 'vendor/nested'), 'status', '--short')]).toEqual(['1', '']);
});

test('a file that becomes ignored is not reported as deleted', async () => {
  const { core, place, turn, write } = await tracked();
  write({ 'out/a.js': '1' });
  const id = await turn(() => write({ '.gitignore': 'out/\n' }));
  expect((await core.reviews.changes(place, id)).files.map(({ path }) => path)).toEqual(['.gitignore']);
});

const numbered = (changes: Record<number, string> = {}, end = '\n') =>
  Array.from({ length: 30 }, (_, index) => (changes[index + 1] ?? `line ${index + 1}`) + end).join('');

async function reviewing(files = {}, prepare = undefined) {
  const world = await tracked(files, prepare);
  const { core, place } = world;
  const pathsIn = async (view?: string) => (await core.reviews.changes(place, view)).files.map(({ path }) => path);
  /** A file as a view shows it. */
  async function shown(view: string, path: string) {
    const { files: all, ...range } = await core.reviews.changes(place, view);
    const file = { ...range, ...all.find((each) => each.path === path) };
    const diff = await core.reviews.diff(place, file);
    return { ...file, diff, hunks: parseHunks(diff.hunks) };
  }
  return { ...world, pathsIn, shown };
}

test('each view lists its own files, and none that came from the base', async () => {
  const { machine, repo, core, place, turn, write, pathsIn } = await reviewing({ '.gitattributes': '* eol=crlf\n' });
  const git = (command: string) => machine.git(repo, ...command.split(' '));
  git('switch -qc work');
  write({ 'earlier.txt': 'by another session\n' });
  expect(await core.reviews.changes(place)).toMatchObject({ view: 'uncommitted', files: [{ path: 'earlier.txt' }] });
  await turn(() => write({ 'committed.txt': 'x\r\n', 'open.txt': 'x\r\n' }));
  for (const command of ['add committed.txt', 'commit -qm Mine', 'switch -q main']) git(command);
  write({ 'theirs.txt': 'x' });
  for (const command of ['add theirs.txt', 'commit -qm Theirs', 'switch -q work', 'merge -q --no-edit main'])
    git(command);

  expect(await pathsIn('session')).toEqual(['committed.txt', 'open.txt']);
  expect(await pathsIn('uncommitted')).toEqual(['earlier.txt', 'open.txt']);
  expect(await pathsIn('branch')).toEqual(['committed.txt', 'earlier.txt', 'open.txt']);
  expect(git('status --short')).toBe('?? earlier.txt\n?? open.txt\n');
  expect(git('fsck --dangling --no-progress')).toBe('');
});

test('a change that text cannot show is named, and an image is shown', async () => {
  const { repo, turn, write, shown } = await reviewing({ ends: numbered(), mark: 'a\n', wide: 'a\n', old: 'café\n' });
  await turn(() => {
    write({ ends: numbered({}, '\r\n'), mark: '\uFEFFa\n', 'dot.png': 'PNG\0' });
    writeFileSync(join(repo, 'wide'), '\uFEFFa\n', 'utf16le');
    writeFileSync(join(repo, 'old'), 'café\n', 'latin1');
  });
  const diffs = await Promise.all(
    ['ends', 'mark', 'wide', 'old', 'dot.png'].map(async (path) => (await shown('session', path)).diff),
  );
  expect(diffs).toMatchObject([
    { hunks: '', note: 'Line ends: LF → CRLF. No text has changed.' },
    { hunks: '', note: 'Encoding: UTF-8 → UTF-8 with a byte-order mark. No text has changed.' },
    { note: 'Encoding: UTF-8 → UTF-16. Its size: 2 → 6 bytes.' },
    { note: 'Encoding: UTF-8 → an 8-bit encoding.' },
    { images: { before: undefined, after: 'data:image/png;base64,UE5HAA==' } },
  ]);
});

test.each(['session', 'uncommitted'])('in %s, a hunk and a file are reverted, and that is undone', async (view) => {
  const { core, place, turn, undo, write, read, shown, pathsIn } = await reviewing({
    '.gitattributes': '*.txt eol=crlf\n',
    'a.txt': numbered({}, '\r\n'),
  });
  const edited = numbered({ 2: 'first', 28: 'second' }, '\r\n');
  await turn(() => write({ 'a.txt': edited, added: 'x' }));
  const file = await shown(view, 'a.txt');
  await core.reviews.revert(place, { ...file, hunk: file.hunks[1] });
  expect(read('a.txt')).toBe(numbered({ 2: 'first' }, '\r\n'));
  expect(core.supervisor.session('s').pendingNote).toContain('reverted one hunk of "a.txt"');
  await undo((await core.store.tables.checkpoints.of('s')).at(-1).id);
  expect(read('a.txt')).toBe(edited);

  for (const path of ['a.txt', 'added']) await core.reviews.revert(place, await shown(view, path));
  expect([read('a.txt'), await pathsIn(view)]).toEqual([numbered({}, '\r\n'), []]);
});

test.each(['session', 'uncommitted'])(
  'in %s, a hunk that was edited after it was shown is not reverted',
  async (view) => {
    const { core, place, turn, write, read, shown } = await reviewing({ a: numbered() });
    await turn(() => write({ a: numbered({ 2: 'agent' }) }));
    const file = await shown(view, 'a');
    write({ a: numbered({ 2: 'mine' }) });
    await expect(core.reviews.revert(place, { ...file, hunk: file.hunks[0] })).rejects.toThrow(
      'has changed there since',
    );
    expect(read('a')).toBe(numbered({ 2: 'mine' }));
  },
);

test('one hunk is committed, and the rest stays uncommitted', async () => {
  const { machine, repo, core, write, read, shown } = await reviewing({ a: numbered() });
  write({ a: numbered({ 2: 'first\nand more', 28: 'second' }), b: 'x' });
  const { ids, hunks } = await shown('uncommitted', 'a');
  const { fingerprint } = await core.commits.preview(repo);
  const outcome = await core.commits.commit(repo, {
    message: 'One',
    fingerprint,
    paths: ['a'],
    part: { path: 'a', ids, hunk: hunks[1] },
  });
  expect([outcome.warnings, machine.git(repo, 'show', 'HEAD:a')]).toEqual([[], numbered({ 28: 'second' })]);
  expect([machine.git(repo, 'status', '--short'), read('a')]).toEqual([
    ' M a\n?? b\n',
    numbered({ 2: 'first\nand more', 28: 'second' }),
  ]);
});

test('reverting every hunk gives the old text, and opening every gap shows the whole new one', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'c', '@@ x', ''), { minLength: 1, maxLength: 40 })
    .map((lines) => `${lines.join('\n')}\n`);
  fc.assert(
    fc.property(text, text, (before, after) => {
      const patch = structuredPatch('a', 'a', before, after, '', '', { context: 1 }).hunks;
      const header = ({ oldStart, oldLines, newStart, newLines }) =>
        `@@ -${oldStart - Number(!oldLines)},${oldLines} +${newStart - Number(!newLines)},${newLines} @@`;
      const hunks = parseHunks(patch.flatMap((hunk) => [header(hunk), ...hunk.lines]).join('\n'));
      expect(hunks.reduceRight((now, hunk) => spliceLines(now, hunk.new, before, hunk.old), after)).toBe(before);
      if (hunks.length === 0) return;
      const lines = after.slice(0, -1).split('\n');
      const rows = reviewRows(hunks, false, { lines, shown: { ...Array(hunks.length + 1).fill(50) } });
      const kept = rows.flatMap((row) => (row.kind === 'line' && row.pair.row.kind !== 'removed' ? row.pair.row : []));
      expect(kept.map(({ number, text: line }) => [number, line])).toEqual(
        lines.map((line, index) => [index + 1, line]),
      );
    }),
  );
});
