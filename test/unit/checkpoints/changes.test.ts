import { chmodSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tracked } from '../../support/checkpoints.ts';

test('changes show new, renamed, binary and huge files, in all or per turn', async () => {
  const long = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
  const { machine, repo, checkpoints, place, turn, write } = await tracked({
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
      'a.png': 'PNG\0',
      'big.txt': 'text\n'.repeat(2_200_000),
      'vast.bin': '',
      'nested/x': '',
    });
    truncateSync(join(repo, 'vast.bin'), 101 * 2 ** 20);
    machine.git(join(repo, 'nested'), 'init', '-q');
    chmodSync(join(repo, 'run.sh'), 0o755);
  });
  const paths = async (id?: string) => (await checkpoints.changes(place, id)).files.map(({ path }) => path);
  expect(await paths(first)).toEqual(['README.md']);
  expect(await paths()).toEqual(expect.arrayContaining(['README.md', 'by-hand.txt', 'a.png']));
  const { files, ...range } = await checkpoints.changes(place, second);
  expect(files).toEqual([
    { path: 'a.png', change: 'added' },
    { path: 'big.txt', change: 'added' },
    { path: 'gone.txt', change: 'deleted', lines: { added: 0, removed: 1 } },
    { path: 'nested/x', change: 'added', lines: { added: 0, removed: 0 } },
    { path: 'new name.txt', oldPath: 'old name.txt', change: 'renamed', lines: { added: 1, removed: 0 } },
    { path: 'run.sh', change: 'modified', lines: { added: 0, removed: 0 } },
    { path: 'vast.bin', change: 'added' },
  ]);
  expect(await Promise.all(files.map((file) => checkpoints.diff(place, range, file)))).toEqual([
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
  const { machine, repo, checkpoints, place, turn, undo, write, read } = await tracked();
  const library = machine.repo('library', { 'a.js': '1', '.gitignore': 'out\n' });
  machine.git(repo, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'sub');
  machine.git(repo, 'clone', '-q', library, 'vendor/nested');
  machine.git(repo, 'worktree', 'add', '-q', 'trees/own');
  const id = await turn(() =>
    write({ 'sub/a.js': '2', 'sub/out': 'x', 'vendor/nested/b.js': '2', 'trees/own/c': '2' }),
  );
  expect((await checkpoints.changes(place, id)).files.map(({ path }) => path)).toEqual([
    'sub/a.js',
    'vendor/nested/b.js',
  ]);
  await undo(id);
  expect([read('sub/a.js'), machine.git(join(repo, 'vendor/nested'), 'status', '--short')]).toEqual(['1', '']);
});

test('a file that becomes ignored is not reported as deleted', async () => {
  const { checkpoints, place, turn, write } = await tracked();
  write({ 'out/a.js': '1' });
  const id = await turn(() => write({ '.gitignore': 'out/\n' }));
  expect((await checkpoints.changes(place, id)).files.map(({ path }) => path)).toEqual(['.gitignore']);
});
