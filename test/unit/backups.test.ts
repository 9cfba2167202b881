/** @module-tag slow */
import Sqlite from 'better-sqlite3';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../main/store/database.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { fakeClock } from '../support/fake-clock.ts';
import { storedSession } from '../support/history.ts';
import { smallDisk } from '../support/small-disk.ts';

const damage = (file: string) => writeFileSync(file, readFileSync(file).fill(0x55, 4096, 40_000));
const problemsOf = ({ pushes }) => pushes.flatMap(({ problem }) => problem?.message ?? []);

function sql(file: string, statement: string) {
  const db = new Sqlite(file);
  const prepared = db.prepare(statement);
  const result = prepared.reader ? prepared.pluck().all() : prepared.run();
  db.close();
  return result;
}
const sessionsIn = (file: string) => sql(file, 'SELECT id FROM sessions ORDER BY id');

function makeAnew(file: string) {
  rmSync(file);
  openDatabase({ file }).db.close();
}

function world(machine = testMachine()) {
  const [file, latest, previous] = ['gatehouse.db', 'backups/latest.db', 'backups/previous.db'].map((name) =>
    join(machine.data, name),
  );
  /** One run of the app that adds these sessions. Returns what the person was told. */
  async function run(...ids: string[]) {
    const core = await startCore(machine);
    for (const id of ids) {
      const subject = { kind: 'call', tool: 'Bash', action: { kind: 'shell', command: 'make' }, risk: 'low' };
      const decision = { outcome: 'allowed', by: 'person' };
      await core.store.tables.sessions.put(storedSession(id));
      await core.store.tables.audit.put({
        id,
        at: 1,
        sessionId: id,
        agentId: 'demo',
        repoPath: '/',
        subject,
        decision,
      });
    }
    await core.close();
    return problemsOf(core);
  }
  const setAside = (name: string) =>
    readdirSync(machine.data)
      .filter((folder) => /^(damaged|kept)-/.test(folder))
      .map((folder) => join(machine.data, folder, name))
      .filter((path) => existsSync(path));
  return { machine, file, latest, previous, run, setAside };
}

test.each([
  ['damaged', 'damaged', damage],
  ['overwritten', 'damaged', (file) => writeFileSync(file, 'not a database, though long enough for one'.repeat(20))],
  ['cut in half', 'damaged', (file) => truncateSync(file, statSync(file).size / 2)],
  ['emptied', 'empty', (file) => writeFileSync(file, '')],
  ['cut to one byte', 'empty', (file) => truncateSync(file, 1)],
  ['made anew', 'empty', makeAnew],
  ['deleted', 'missing', (file) => rmSync(file)],
])('a database that was %s gives way to its backup, which two more quits leave whole', async (_, state, harm) => {
  const { file, latest, previous, run, setAside } = world();
  expect(await run('a')).toEqual([]);
  harm(file);
  const harmed = existsSync(file) ? [readFileSync(file).toString('base64')] : [];
  expect(await run()).toEqual([expect.stringMatching(`was ${state}, so .* from its backup.*since .* are missing`)]);
  expect(await run()).toEqual([]);
  expect([file, latest, previous].map(sessionsIn)).toEqual([['a'], ['a'], ['a']]);
  expect(setAside('gatehouse.db').map((path) => readFileSync(path, 'base64'))).toEqual(harmed);
});

test("a deleted database's log is not applied to the backup", async () => {
  const { machine, file, run, setAside } = world();
  await run('a');
  const db = new Sqlite(file);
  db.exec('DELETE FROM sessions');
  copyFileSync(`${file}-wal`, join(machine.root, 'log'));
  db.close();
  rmSync(file);
  copyFileSync(join(machine.root, 'log'), `${file}-wal`);
  await run();
  expect([sessionsIn(file), setAside('gatehouse.db-wal').length]).toEqual([['a'], 1]);
});

test.each([
  ['damaged', damage],
  ['emptied', (file) => writeFileSync(file, '')],
  ['a copy of a new database', makeAnew],
])('when the latest backup is %s, the one before it is used', async (_, harm) => {
  const { file, latest, previous, run } = world();
  await run('a');
  await run('b');
  harm(latest);
  rmSync(file);
  await run();
  await run();
  expect([file, latest, previous].map(sessionsIn)).toEqual([['a'], ['a'], ['a']]);
});

test('with no sound backup it starts afresh, says so, and keeps the damaged one', async () => {
  const { file, latest, run, setAside } = world();
  await run('a');
  [file, latest].forEach(damage);
  expect(await run()).toEqual([expect.stringMatching(/started afresh/)]);
  expect([sessionsIn(file), setAside('latest.db').length]).toEqual([[], 1]);
});

test('a backup that knows more than the database is kept out of the rotation', async () => {
  const { file, previous, run, setAside } = world();
  await run('a');
  await run('b');
  copyFileSync(previous, file);
  expect(await run('c', 'd')).toEqual([expect.stringMatching(/older than its backup/)]);
  expect(await run()).toEqual([]);
  expect(setAside('latest.db').map(sessionsIn)).toEqual([['a', 'b']]);
});

test('a backup from a newer version is refused, and nothing is changed', async () => {
  const { file, latest, run } = world();
  await run('a');
  sql(latest, 'PRAGMA user_version = 999');
  rmSync(file);
  await expect(run()).rejects.toThrow(/newer Gatehouse/);
  expect([existsSync(file), sessionsIn(latest)]).toEqual([false, ['a']]);
});

test('any write makes the next backup, and no write makes none', async () => {
  const { machine, file, latest, previous } = world();
  const { store, backups } = await startCore(machine);
  await backups.run();
  void store.tables.sessions.put(storedSession('a'));
  await backups.run();
  await backups.run();
  expect([latest, previous].map(sessionsIn)).toEqual([['a'], []]);
  sql(file, "UPDATE sessions SET id = 'b'");
  await backups.run();
  expect([latest, previous].map(sessionsIn)).toEqual([['b'], ['a']]);
});

test('a database that loses its history while the app runs replaces no backup', async () => {
  const { machine, file, latest, run } = world();
  await run('a');
  const core = await startCore(machine);
  for (const table of ['sessions', 'audit']) sql(file, `DELETE FROM ${table}`);
  await core.close();
  expect([sessionsIn(latest), problemsOf(core)]).toEqual([['a'], ['The database could not be backed up.']]);
});

test('a large database is still backed up after the clock was set back', async () => {
  const { machine, file, latest, run } = world();
  await run('a');
  sql(file, "INSERT INTO memos VALUES ('ballast', json_quote(hex(zeroblob(9000000))))");
  const clock = fakeClock();
  const tomorrow = new Date(clock.now() + 24 * 3_600_000);
  utimesSync(latest, tomorrow, tomorrow);
  await startCore(machine, { clock });
  clock.advance(10 * 60_000);
  await until(() => statSync(latest, { throwIfNoEntry: false })?.size > 18e6);
  expect(sessionsIn(latest)).toEqual(['a']);
});

describe('on a full disk', () => {
  const onSmallDisk = (skip) => {
    const machine = testMachine();
    return { disk: smallDisk(machine, skip), ...world(machine) };
  };

  test.for([
    ['sound', () => {}],
    ['damaged', damage],
    ['missing', (file) => rmSync(file)],
  ])('a %s database costs no backup, however little room there is', async ([state, harm], { skip }) => {
    const { disk, file, latest, previous, run } = onSmallDisk(skip);
    await run('a');
    harm(file);
    const told = [];
    disk.fill();
    await expect(run()).rejects.toThrow(/because the disk that holds .* is full/);
    // Each amount lets the start get one step further.
    const size = statSync(latest).size;
    for (const room of [40_000, size, size + 8192, size + 50_000]) {
      disk.free();
      disk.fill(room);
      told.push(...((await run().catch((error) => void expect(error.message).toMatch(/is full/))) ?? []));
      expect(sessionsIn(latest)).toEqual(['a']);
    }
    disk.free();
    told.push(...(await run()));
    expect(told.filter((message) => message.includes('from its backup'))).toHaveLength(state === 'sound' ? 0 : 1);
    expect([file, latest, previous].map(sessionsIn)).toEqual([['a'], ['a'], ['a']]);
  });

  test('the very first start says why it fails, and the next reports no loss', async ({ skip }) => {
    const { disk, run } = onSmallDisk(skip);
    disk.fill();
    await expect(run()).rejects.toThrow(/is full/);
    disk.free();
    expect(await run()).toEqual([]);
  });

  test('a backup that does not fit is reported once, and made when there is room', async ({ skip }) => {
    const { machine, disk, latest, run } = onSmallDisk(skip);
    await run('a');
    const core = await startCore(machine);
    await core.store.tables.sessions.put(storedSession('b'));
    disk.fill(100_000);
    await core.backups.run();
    await core.backups.run();
    expect([sessionsIn(latest), problemsOf(core)]).toEqual([['a'], ['The database could not be backed up.']]);
    disk.free();
    await core.backups.run();
    expect(sessionsIn(latest)).toEqual(['a', 'b']);
  });
});
