/** @module-tag slow */
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everyByte, tracked } from '../../support/checkpoints.ts';
import { ALLOW, startCore, until } from '../../support/core.ts';
import { contentsOf, writeFiles } from '../../support/machine.ts';
import { calls, runs, scriptedSession } from '../../support/scripted-agent.ts';

const HUGE = 101 * 2 ** 20;
const lines = (first: string, last: string) => [first, ...'bcdefgh', last, ''].join('\n');
const modeOf = (path: string) => statSync(path).mode & 0o777;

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

test('a file that has grown past the limit is never cut back', async () => {
  const { repo, turn, undo, listed, write } = await tracked({ 'data.db': 'small', 'other.db': 'small' });
  const id = await turn(() => write({ 'README.md': 'changed', 'other.db': 'changed' }));
  for (const name of ['data.db', 'other.db']) truncateSync(join(repo, name), HUGE);
  expect(await listed(id)).toEqual({ 'README.md': 'clean', 'other.db': 'blocked' });
  expect(await listed(id, 'since')).toEqual({ 'README.md': 'clean', 'data.db': 'blocked', 'other.db': 'blocked' });
  await expect(undo(id, { paths: ['README.md', 'other.db'] })).rejects.toThrow('cannot be saved first');
  await undo(id, { reach: 'since' });
  expect(['data.db', 'other.db'].map((name) => statSync(join(repo, name)).size)).toEqual([HUGE, HUGE]);

  const shrunk = await turn(() => write({ 'data.db': 'tiny' }));
  expect(await listed(shrunk)).toEqual({ 'data.db': 'blocked' });
});

test('a clone that took the place of a link is left whole', async () => {
  const { machine, repo, turn, undo, listed, write } = await tracked();
  symlinkSync('../elsewhere', join(repo, 'lib'));
  const id = await turn(() => {
    rmSync(join(repo, 'lib'));
    machine.git(repo, 'clone', '-q', machine.repo('lib', { 'src/a.js': 'a' }), 'lib');
    write({ 'README.md': 'changed' });
  });
  const clone = everyByte(join(repo, 'lib/.git'));
  expect(await listed(id)).toEqual({ 'README.md': 'clean', lib: 'blocked', 'lib/': 'blocked' });
  await undo(id);
  expect([everyByte(join(repo, 'lib/.git')), existsSync(join(repo, 'lib/src/a.js'))]).toEqual([clone, true]);
});

test('permissions come back, of folders too, and a later change to them stays', async () => {
  const { repo, turn, undo, write } = await tracked({ edited: '1', 'keys/id': 'key', opened: 'x' });
  for (const name of ['keys/id', 'opened']) chmodSync(join(repo, name), 0o600);
  chmodSync(join(repo, 'keys'), 0o700);
  const id = await turn(() => {
    rmSync(join(repo, 'keys'), { recursive: true });
    chmodSync(join(repo, 'opened'), 0o644);
    write({ edited: '2' });
  });
  chmodSync(join(repo, 'edited'), 0o640);
  await undo(id);
  expect(['keys', 'keys/id', 'opened', 'edited'].map((name) => modeOf(join(repo, name)))).toEqual([
    0o700, 0o600, 0o600, 0o640,
  ]);
});

test('ignored files are left alone, whenever they became ignored or stopped being so', async () => {
  const { turn, undo, listed, write, read } = await tracked({ '.gitignore': '.env\n' });
  write({ '.env': 'SECRET=1', 'local.json': '1', cache: '1' });
  const id = await turn(() => write({ '.gitignore': 'deps/\n', 'deps/big.js': 'x', 'local.json': '2' }));
  write({ '.git/info/exclude': 'local.json\ncache\n', cache: '2' });
  expect(await listed(id)).toEqual({ '.env': 'doubtful', '.gitignore': 'clean', 'local.json': 'doubtful' });
  const restore = await undo(id, { reach: 'since' });
  expect(['.env', 'local.json', 'cache', 'deps/big.js'].map(read)).toEqual(['SECRET=1', '2', '2', 'x']);
  expect(await listed(restore)).toEqual({ '.gitignore': 'clean' });
});

test('an ignored file that the person chooses to overwrite can be had back', async () => {
  const { repo, turn, undo, write, read } = await tracked();
  write({ 'notes.txt': 'old' });
  const id = await turn(() => rmSync(join(repo, 'notes.txt')));
  write({ '.gitignore': 'notes.txt\n', 'notes.txt': 'precious' });
  const restore = await undo(id, { paths: ['notes.txt'] });
  expect(read('notes.txt')).toBe('old');
  await undo(restore);
  expect(read('notes.txt')).toBe('precious');
});

test("undo takes back one turn, and keeps other sessions' work and the person's", async () => {
  const files = { shared: lines('a', 'z'), clash: 'one\n', theirs: '1', spared: '1' };
  const { repo, turn, undo, listed, write, read, sessionIn } = await tracked(files);
  const id = await turn(() => write({ shared: lines('A', 'z'), clash: 'two\n', added: 'x', spared: '2' }));
  await (await sessionIn(repo, 'other')).turn(() => write({ shared: lines('A', 'Z'), theirs: '2' }));
  write({ note: 'mine', clash: 'three\n' });
  expect(await listed(id)).toEqual({ added: 'clean', clash: 'conflict', shared: 'merged', spared: 'clean' });
  await undo(id, { paths: ['added', 'shared'] });
  expect(['shared', 'clash', 'theirs', 'note', 'spared'].map(read)).toEqual([
    lines('a', 'Z'),
    'three\n',
    '2',
    'mine',
    '2',
  ]);
  await undo(id, { reach: 'since' });
  expect([['shared', 'clash', 'theirs'].map(read), existsSync(join(repo, 'note'))]).toEqual([
    [files.shared, 'one\n', '1'],
    false,
  ]);
});

test("after a switch of branch, that branch's files stay", async () => {
  const { machine, repo, turn, undo, preview, write, read } = await tracked();
  const id = await turn(() => write({ draft: 'x' }));
  machine.git(repo, 'switch', '-qc', 'next');
  write({ feature: 'new' });
  expect(await preview(id)).toMatchObject({ formerBranch: 'main', files: [{ path: 'draft', change: 'deleted' }] });
  await undo(id);
  expect(read('feature')).toBe('new');
});

test('what changes during a turn, but not by its calls, is listed and not chosen', async () => {
  const { core, agent, session, repo } = await scriptedSession();
  const edit = { kind: 'write', files: [{ path: join(repo, 'edited'), change: 'create', diff: '' }] };
  agent.plays(calls(edit, { work: async () => writeFiles(repo, { edited: 'x' }) }), runs('touch built'));
  await session.send('Go');
  await session.request();
  writeFiles(repo, { note: 'mine' });
  await until(() => Date.now() - statSync(join(repo, 'note')).ctimeMs > 300);
  await session.answer(ALLOW);
  await session.answer(ALLOW);
  await session.reaches('idle');
  await core.checkpoints.settled();
  const [{ id: checkpointId }] = await core.store.tables.checkpoints.of(session.id);
  const { files } = await core.checkpoints.restores.preview(session.current(), { checkpointId, reach: 'turn' });
  expect(files.map(({ path, status }) => `${path} ${status}`)).toEqual([
    'built clean',
    'edited clean',
    'note doubtful',
  ]);
});

test('nothing is written through a link, and a folder that was empty stays', async () => {
  const { machine, repo, turn, undo, listed, write } = await tracked({ 'docs/a': 'a', linked: '1' });
  const outside = join(machine.root, 'outside');
  for (const folder of [outside, join(repo, 'logs')]) mkdirSync(folder);
  const id = await turn(() => {
    rmSync(join(repo, 'docs'), { recursive: true });
    write({ 'logs/new': 'x', 'made/new': 'x', linked: '2' });
  });
  symlinkSync(outside, join(repo, 'docs'));
  linkSync(join(repo, 'linked'), join(outside, 'twin'));
  expect(await listed(id)).toMatchObject({ 'docs/a': 'blocked' });
  await undo(id);
  expect([contentsOf(outside), existsSync(join(repo, 'logs')), existsSync(join(repo, 'made'))]).toEqual([
    { twin: '0 2' },
    true,
    false,
  ]);
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is restored', async () => {
  const { repo, turn, undo } = await tracked();
  const file = Buffer.concat([Buffer.from(`${repo}/caf`), Buffer.from([0xe9])]);
  writeFileSync(file, 'menu');
  await undo(await turn(() => rmSync(file)));
  expect(readFileSync(file, 'utf8')).toBe('menu');
});

test('a restore stops if a listed file changed after its preview', async () => {
  const { checkpoints, place, turn, preview, write, read } = await tracked();
  const checkpointId = await turn(() => write({ a: '1' }));
  const { fingerprint: seen } = await preview(checkpointId);
  write({ a: 'mine' });
  const request = { checkpointId, reach: 'turn', seen, paths: ['a'] };
  await expect(checkpoints.restores.restore(place, request)).rejects.toThrow('changed since you looked');
  expect(read('a')).toBe('mine');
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

test('an undo that a kill cut short is finished at the next start, and the agent is told', async () => {
  const { machine, core, place, turn, undo, write, read, repo } = await tracked({ a: '1', b: '1', c: '1' });
  const restoreId = await undo(await turn(() => write({ a: '2', b: '2', c: '2' })));
  // The state after the first of three files, and then the person's own edit.
  write({ b: '2', c: 'mine', '.gatehouse-partial': '' });
  await core.supervisor.change('s', { pendingNote: undefined });
  const intent = { place, restoreId, reach: 'turn', undone: { kind: 'turn', label: 'A turn' } };
  await core.store.tables.intents.put('cut-short', 'restore', intent);
  await core.close();

  const pushes = [];
  const next = await startCore(machine, { push: (push) => pushes.push(push) });
  await next.operations.recovered();
  expect([['a', 'b', 'c'].map(read), existsSync(join(repo, '.gatehouse-partial'))]).toEqual([
    ['1', '1', 'mine'],
    false,
  ]);
  expect(pushes.find(({ kind }) => kind === 'problem').problem.hint).toContain('left alone: c.');
  expect(next.supervisor.session('s').pendingNote).toContain('2 files: "a" (modified), "b" (modified)');
  expect(await next.store.tables.intents.of('restore')).toEqual([]);
});
