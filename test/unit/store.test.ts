import Sqlite from 'better-sqlite3';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCore, testMachine } from '../support/core.ts';

test('a transaction is all or nothing, and its fault spares the others in its group', async () => {
  const { store } = await startCore(testMachine());
  const outcomes = await Promise.allSettled([
    store.commit((tx) => tx.trust.put('/a', 'x', 'kept')),
    store.commit((tx) => {
      tx.trust.put('/b', 'x', 'undone');
      tx.grants.add('no such session', '');
    }),
    store.commit((tx) => tx.trust.put('/c', 'x', 'kept')),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await Promise.all(['/a', '/b', '/c'].map((path) => store.tables.trust.fingerprint(path, 'x')))).toEqual([
    'kept',
    undefined,
    'kept',
  ]);
});

test('a database from a newer version is refused untouched', async () => {
  const machine = testMachine();
  const file = join(machine.data, 'gatehouse.db');
  const db = new Sqlite(file);
  db.pragma('user_version = 999');
  db.close();
  const before = readFileSync(file);
  await expect(startCore(machine)).rejects.toThrow(/newer Gatehouse/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('what was open when the app died is closed at the next start', async () => {
  const [machine, afterCrash] = [testMachine(), testMachine()];
  const session = await (await startCore(machine)).launch(machine.repo('app'), { agentId: 'demo', prompt: 'Go' });
  await session.request();
  await session.items();
  cpSync(machine.data, afterCrash.data, { recursive: true });

  const core = await startCore(afterCrash);
  expect(core.supervisor.session(session.id).state).toBe('stopped');
  expect(await core.drive(session.id).items('question')).toMatchObject([{ decision: { outcome: 'expired' } }]);
  expect(await core.audit('question')).toMatchObject([{ decision: { outcome: 'expired' } }]);
});
