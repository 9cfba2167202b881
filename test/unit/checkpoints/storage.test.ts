/** @module-tag slow */
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteSession } from '../../../main/actions/delete-session.ts';
import { tracked } from '../../support/checkpoints.ts';
import { contentsOf, writeFiles } from '../../support/machine.ts';

const MB = 1e6;
const noise = (bytes: number) => randomBytes(bytes * 0.75).toString('base64');

test('a repository without commits has checkpoints, and they go with their session', async () => {
  const { machine, repo, core, turn, undo, write } = await tracked({}, (on) => {
    on.git(on.code, 'init', '-q', 'empty');
    return join(on.code, 'empty');
  });
  const stores = () => readdirSync(join(machine.data, 'checkpoints/repositories')).length;
  await undo(await turn(() => write({ a: '1' })));
  expect([contentsOf(repo), stores()]).toEqual([{}, 1]);
  await deleteSession(core, 's');
  expect([stores(), await core.store.tables.checkpoints.of('s')]).toEqual([0, []]);
});

test("deleting a session frees what only it held, and spares another's checkpoints", async () => {
  const { repo, core, checkpoints, turn, write, read, sessionIn } = await tracked();
  await turn(() => write({ a: noise(MB) }));
  write({ a: 'kept' });
  const other = await sessionIn(repo, 'other');
  const id = await other.turn(() => write({ a: 'changed' }));
  await deleteSession(core, 's');
  expect(await checkpoints.size()).toBeLessThan(0.2 * MB);
  await other.undo(id);
  expect(read('a')).toBe('kept');
});

test('files in LFS are borrowed, and come back byte for byte', async () => {
  const { machine, repo, checkpoints, turn, undo, write, read } = await tracked();
  const video = noise(2 * MB);
  write({ '.gitattributes': '*.bin filter=lfs -text\n', 'video.bin': video });
  for (const command of ['lfs install --local', 'add .', 'commit -qm Video']) machine.git(repo, ...command.split(' '));
  const id = await turn(() => write({ 'video.bin': 'cut' }));
  expect(await checkpoints.size()).toBeLessThan(0.2 * MB);
  machine.git(repo, 'commit', '-qam', 'Cut');
  const restore = await undo(id);
  expect(read('video.bin') === video).toBe(true);
  await undo(restore);
  expect(read('video.bin')).toBe('cut');
});

test('small changes to a large file cost little, and a second session next to nothing', async () => {
  const { repo, checkpoints, turn, undo, write, sessionIn } = await tracked();
  const start = noise(4 * MB);
  write({ log: start });
  const ids = [];
  for (let count = 0; count < 8; count++) ids.push(await turn(() => appendFileSync(join(repo, 'log'), 'abc')));
  await checkpoints.settled();
  const size = await checkpoints.size();
  expect(size).toBeLessThan(13 * MB);
  await (await sessionIn(repo, 'other')).turn(() => write({ a: '1' }));
  expect((await checkpoints.size()) - size).toBeLessThan(0.1 * MB);
  await undo(ids[0], { reach: 'since' });
  expect(readFileSync(join(repo, 'log'), 'utf8') === start).toBe(true);
});

test("past the bound the oldest checkpoints go, but not the first release's", async () => {
  const { machine, core, checkpoints, turn, undo, write, read } = await tracked({}, (on) => {
    on.settings({ checkpointMegabytes: 2 });
    return on.repo('app');
  });
  const table = core.store.tables.checkpoints;
  await table.put('s', { id: 'released', kind: 'turn', label: 'Old', at: 0, before: 'a', after: 'b' });
  writeFiles(machine.data, { 'checkpoints/s/objects/aa/bb': 'x' });
  const contents = Array.from({ length: 10 }, () => noise(0.4 * MB));
  const ids = [];
  for (const a of contents) ids.push(await turn(() => write({ a })));
  await checkpoints.settled();
  expect((await table.of('s')).map(({ id }) => id)).toEqual(['released', ...ids.slice(-5)]);
  expect([
    existsSync(join(machine.data, 'checkpoints/s/objects/aa/bb')),
    (await checkpoints.size()) < 2.2 * MB,
  ]).toEqual([true, true]);
  await undo(ids.at(-5), { reach: 'since' });
  expect(read('a') === contents.at(-6)).toBe(true);
});
