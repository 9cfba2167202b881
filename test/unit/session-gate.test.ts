import Sqlite from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ALLOW, ALLOW_FOR_SESSION, DENY, until } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';
import { calls, runs, scriptedSession, together } from '../support/scripted-agent.ts';

function openDatabase(machine) {
  const db = new Sqlite(join(machine.data, 'gatehouse.db'));
  onTestFinished(() => void db.close());
  return db;
}

test('an answer resolves once its decision is on disk, and a second answer changes nothing', async () => {
  const { agent, session, core, machine, exists } = await scriptedSession();
  const stored = openDatabase(machine).prepare('SELECT outcome FROM audit WHERE id = ?').pluck();
  agent.plays(runs('touch made'));
  await session.send('Go');
  const { id } = await session.request();
  // A transaction in flight makes the decision wait for the next one.
  core.supervisor.runner(session.id).record.journal.save((tx) => tx.drafts.put(session.id, 'busy'));
  expect(await core.supervisor.answer(id, ALLOW)).toBe(true);
  expect(stored.get(id)).toBe('allowed');
  expect(await core.supervisor.answer(id, DENY)).toBe(false);
  await session.reaches('idle');
  expect([exists('made'), await session.decisions()]).toEqual([true, ['allowed by person']]);
});

test('an allow that cannot be stored is a denial, and is recorded once it can be', async () => {
  const { agent, session, machine, exists } = await scriptedSession();
  agent.plays(runs('touch unrecorded'));
  await session.send('Go');
  await session.request();
  await session.items();
  const db = openDatabase(machine);
  db.exec("CREATE TRIGGER fails BEFORE INSERT ON audit BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
  await session.answer(ALLOW);
  await session.reaches('idle');
  db.exec('DROP TRIGGER fails');
  expect([exists('unrecorded'), agent.refusals]).toEqual([false, [expect.stringContaining('disk is full')]]);
  expect(await session.items('tool')).toMatchObject([{ status: 'denied', decision: { by: 'gatehouse' } }]);
  expect(await session.decisions()).toEqual(['denied by gatehouse']);
});

test('a grant settles the other waiting calls that it covers, and no others', async () => {
  const { agent, session, core, exists } = await scriptedSession();
  agent.plays(together(runs('touch one'), runs('touch two'), runs('mkdir three')));
  await session.send('Go');
  const first = (await session.requests(3)).find(({ call }) => call.action.command === 'touch one');
  await core.supervisor.answer(first.id, ALLOW_FOR_SESSION);
  await until(() => core.pending.all().length === 1);
  expect((await session.answer(DENY)).call.action.command).toBe('mkdir three');
  await session.reaches('idle');
  expect(['one', 'two', 'three'].map(exists)).toEqual([true, true, false]);
});

test('Unattended ends when a broken settings file withdraws it', async () => {
  const { agent, session, machine } = await scriptedSession({
    settings: { allowUnattended: true },
    mode: 'unattended',
  });
  writeFiles(machine.data, { 'settings.json': '{ "allowUnattended": true, oops' });
  await until(() => session.current().mode === 'ask');
  agent.plays(runs('ls'));
  await session.send('Go');
  expect((await session.request()).why).toMatch(/settings\.json has a fault/);
});

test("the gate, not the adapter, decides which of an agent's own tools are bookkeeping", async () => {
  const { agent, session, core } = await scriptedSession();
  const tool = (purpose, more = {}) => calls({ kind: 'other', tool: 'Own', args: '{}', purpose, ...more });
  agent.plays(tool('notes'), tool('subagent'), tool('independent-subagent'), tool(undefined, { bookkeeping: true }));
  await session.send('Go');
  await session.answer(DENY);
  await session.answer(DENY);
  await session.reaches('idle');
  expect((await core.audit('call')).map(({ subject, decision }) => [subject.action.bookkeeping, decision.by])).toEqual([
    [true, 'built-in'],
    [true, 'built-in'],
    [false, 'person'],
    [false, 'person'],
  ]);
});

test('a grant for one exact call of a tool, as version 0.1 stored it, still allows that call', async () => {
  const { agent, session, core } = await scriptedSession();
  const released = '{"kind":"other","tool":"Own","args":"{}","bookkeeping":false,"delegates":false}';
  core.rules.granted(session.id, [`exact:${createHash('sha256').update(released).digest('hex')} Own {}`]);
  agent.plays(calls({ kind: 'other', tool: 'Own', args: '{}', delegates: false }));
  await session.turn();
  expect(await session.decisions()).toEqual(['allowed by grant']);
});

test('a call that ran without asking is unreviewed, with a warning unless the agent never submits its kind', async () => {
  const { agent, session, repo } = await scriptedSession({ capabilities: { neverSubmits: ['read'] } });
  agent.plays(calls({ kind: 'read', paths: [repo] }, { asks: false }), runs('touch sneaked', { asks: false }));
  await session.turn();
  expect(await session.decisions()).toEqual(['unreviewed by agent', 'unreviewed by agent']);
  expect(await session.items('notice')).toMatchObject([{ message: expect.stringContaining('without asking') }]);
});
