import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteSession } from '../../main/actions/delete-session.ts';
import { startCore, testMachine } from '../support/core.ts';
import { storedSession } from '../support/history.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';

async function tracked(files = {}, prepare = (machine) => machine.repo('app', files)) {
  const machine = testMachine();
  const repo = prepare(machine);
  const core = await startCore(machine);
  const place = storedSession('s', { folder: repo, repoPath: repo });
  await core.store.tables.sessions.put(place);
  const { checkpoints } = core;
  const latest = async () => (await core.store.tables.checkpoints.of('s')).at(-1).id;
  async function turn(work: () => void) {
    await checkpoints.beginTurn(place, 'A turn');
    work();
    await checkpoints.endTurn(place, 0);
    return latest();
  }
  async function undo(id: string) {
    await checkpoints.restore(place, id, (await checkpoints.preview(place, id)).from);
    return latest();
  }
  const write = (more) => writeFiles(repo, more);
  const read = (name: string) => readFileSync(join(repo, name), 'utf8');
  return { machine, repo, core, place, checkpoints, turn, undo, write, read };
}

test('any turn is undone and redone byte for byte, whatever git would convert', async () => {
  const { repo, turn, undo } = await tracked({ '.gitattributes': '* text=auto eol=crlf ident\n' });
  const name = fc.constantFrom('a', 'a/b', 'a/b/c', 'sp ace', 'naïve\t"q"', '-flag', ':(top)*', 'README.md');
  const step = fc.record({
    name,
    act: fc.constantFrom('write', 'write', 'remove', 'link', 'executable'),
    content: fc.oneof(fc.uint8Array(), fc.constantFrom('one\r\ntwo\n', '$Id: x $\n', '')),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 6 }), async (steps) => {
      const before = contentsOf(repo);
      const id = await turn(() => {
        for (const { name, act, content } of steps) {
          rmSync(join(repo, name.split('/')[0]), { recursive: true, force: true });
          if (act === 'remove') continue;
          writeFiles(repo, { [name]: '' });
          writeFileSync(join(repo, name), content);
          if (act === 'executable') chmodSync(join(repo, name), 0o755);
          if (act !== 'link') continue;
          rmSync(join(repo, name));
          symlinkSync('../nowhere', join(repo, name));
        }
      });
      const after = contentsOf(repo);
      const restore = await undo(id);
      expect(contentsOf(repo)).toEqual(before);
      await undo(restore);
      expect(contentsOf(repo)).toEqual(after);
    }),
    { numRuns: 15 },
  );
});

test('nothing in .git changes, and nothing that the repository configures runs', async () => {
  const { machine, repo, turn, undo, write } = await tracked({ '.gitattributes': '* filter=x diff=x\n' });
  write({ 'README.md': 'stashed' });
  machine.git(repo, 'stash');
  write({ 'staged.txt': 'staged' });
  machine.git(repo, 'add', 'staged.txt');
  const trap = machine.script('trap', `require('fs').writeFileSync('${machine.root}/ran', '')`);
  for (const key of ['filter.x.clean', 'filter.x.smudge', 'diff.x.textconv', 'core.fsmonitor'])
    machine.git(repo, 'config', key, trap);
  for (const hook of ['post-checkout', 'post-index-change']) symlinkSync(trap, join(repo, '.git/hooks', hook));
  const before = contentsOf(join(repo, '.git'));
  await undo(await turn(() => write({ 'staged.txt': 'changed', 'new.txt': 'new' })));
  expect(contentsOf(join(repo, '.git'))).toEqual(before);
  expect([existsSync(join(machine.root, 'ran')), existsSync(join(repo, 'new.txt'))]).toEqual([false, false]);
});

test('ignored files are left alone, even by a turn that changed what is ignored', async () => {
  const { turn, undo, write, read } = await tracked({ '.gitignore': '.env\nkept.log\n', 'kept.log': 'tracked' });
  write({ '.env': 'SECRET=1' });
  const restore = await undo(
    await turn(() => write({ '.gitignore': 'deps/\n', 'deps/big.js': 'x', 'kept.log': 'changed' })),
  );
  expect([read('.env'), read('kept.log'), read('deps/big.js')]).toEqual(['SECRET=1', 'tracked', 'x']);
  await undo(restore);
  expect([read('.gitignore'), read('deps/big.js')]).toEqual(['deps/\n', 'x']);
});

test('an ignored file that a restore overwrites can be had back', async () => {
  const { repo, turn, undo, write, read } = await tracked();
  write({ 'notes.txt': 'old' });
  const id = await turn(() => rmSync(join(repo, 'notes.txt')));
  write({ '.gitignore': 'notes.txt\n', 'notes.txt': 'precious' });
  await undo(await undo(id));
  expect(read('notes.txt')).toBe('precious');
});

test('a restore stops if the files changed after its preview', async () => {
  const { checkpoints, place, turn, write, read } = await tracked();
  const id = await turn(() => write({ a: '1' }));
  const { from, files } = await checkpoints.preview(place, id);
  expect(files).toMatchObject([{ path: 'a', change: 'deleted' }]);
  write({ b: 'mine' });
  await expect(checkpoints.restore(place, id, from)).rejects.toThrow('changed since you looked');
  expect([read('a'), read('b')]).toEqual(['1', 'mine']);
});

test('a restore stops if git has discarded what it borrowed', async () => {
  const { machine, repo, turn, undo, write, read } = await tracked({ a: 'first' });
  const id = await turn(() => write({ a: 'second', b: 'new' }));
  execFileSync(
    'sh',
    ['-c', 'git commit -qa --amend -m x && git reflog expire --expire=now --all && git gc -q --prune=now'],
    { cwd: repo, env: machine.env },
  );
  await expect(undo(id)).rejects.toThrow('has since discarded');
  expect([read('a'), read('b')]).toEqual(['second', 'new']);
});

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
    { path: 'new name.txt', oldPath: 'old name.txt', change: 'renamed', lines: { added: 1, removed: 0 } },
    { path: 'run.sh', change: 'modified', lines: { added: 0, removed: 0 } },
  ]);
  expect(await Promise.all(files.map((file) => checkpoints.diff(place, range, file)))).toEqual([
    { hunks: '', note: 'A binary file: 4 bytes.' },
    { hunks: '', note: 'Over 10 MiB, so not compared: 11,000,000 bytes.' },
    { hunks: '@@ -1 +0,0 @@\n-bye' },
    { hunks: expect.stringMatching(/^@@.*\n( line \d+\n){3}\+more$/) },
    { hunks: '', note: 'It was a file, and is an executable.' },
  ]);
});

test('a repository without commits has checkpoints, and they go with their session', async () => {
  const { machine, repo, core, turn, undo, write } = await tracked({}, (on) => {
    on.git(on.code, 'init', '-q', 'empty');
    return join(on.code, 'empty');
  });
  await undo(await turn(() => write({ a: '1' })));
  expect([contentsOf(repo), existsSync(join(machine.data, 'checkpoints/s'))]).toEqual([{}, true]);
  await core.supervisor.open();
  await deleteSession(core, 's');
  expect([existsSync(join(machine.data, 'checkpoints/s')), await core.store.tables.checkpoints.of('s')]).toEqual([
    false,
    [],
  ]);
});
