import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ALLOW, until } from '../support/core.ts';
import { hangs, runs, says, scriptedSession } from '../support/scripted-agent.ts';

test('a crash in mid-turn restarts the agent, which is told to carry on', async () => {
  const { agent, session, core } = await scriptedSession();
  agent.plays(says('Half'), hangs);
  await session.send('Go');
  await until(() => session.text());
  agent.exits({ message: 'Out of memory.' });
  await session.reaches('restarting');
  core.supervisor.runner(session.id).restartNow();
  await until(async () => (await session.text()) === 'HalfDone.');
  expect([agent.starts, agent.prompts]).toEqual([2, ['Go', expect.stringContaining('You were cut off')]]);
});

test('a clean exit while a request waits is a crash, and the request expires', async () => {
  const { agent, session, core, exists } = await scriptedSession();
  agent.plays(runs('touch late'));
  await session.send('Go');
  const { id } = await session.request();
  agent.exits();
  await session.reaches('restarting');
  expect(await core.supervisor.answer(id, ALLOW)).toBe(false);
  expect([exists('late'), await session.decisions()]).toEqual([false, ['expired by gatehouse']]);
});

test('a clean exit of an idle agent stops the session', async () => {
  const { agent, session } = await scriptedSession();
  await session.turn();
  agent.exits();
  await session.reaches('stopped');
  expect([agent.starts, session.current().problem]).toEqual([1, undefined]);
});

test('a crash in a folder that has gone is not retried', async () => {
  const { agent, session, repo, core } = await scriptedSession();
  await session.turn();
  await core.checkpoints.settled();
  rmSync(repo, { recursive: true });
  agent.exits({ message: 'Killed.' });
  await session.reaches('failed');
  expect(session.current().problem.message).toMatch(/is not there any more/);
});

test('an interrupt withdraws what waits, and nothing runs', async () => {
  const { agent, session, core, exists } = await scriptedSession();
  agent.plays(runs('touch withdrawn'), hangs);
  await session.send('Go');
  await session.request();
  core.supervisor.interrupt(session.id);
  await session.reaches('idle');
  expect([exists('withdrawn'), await session.decisions()]).toEqual([false, ['withdrawn by person']]);
  expect(await session.items('turn')).toMatchObject([{ outcome: 'interrupted' }]);
});

test('where a denial ends the turn, its reason follows as a prompt, at most three times running', async () => {
  const { agent, session } = await scriptedSession({
    settings: { rules: { deny: ['Bash(touch *)'] } },
    capabilities: { denialEndsTurn: true },
  });
  for (let turn = 0; turn < 5; turn++) agent.plays(runs('touch denied'));
  await session.send('Go');
  const [notice] = await until(async () => (await session.items('notice')).length > 0 && session.items('notice'));
  expect(notice.message).toMatch(/keeps running into denials/);
  expect(agent.prompts).toEqual(['Go', ...Array(3).fill(expect.stringContaining('Bash(touch *) denies'))]);
});

test("after a resume, the guardian still has the person's last messages, and none of Gatehouse's", async () => {
  const { core, session } = await scriptedSession();
  const long = 'long '.repeat(2000);
  for (const text of ['first', 'second', long, 'fourth', 'fifth']) await session.turn(text);
  await core.supervisor.send(session.id, 'automatic', { automatic: true });
  await session.stop();
  await session.resume();
  expect(core.supervisor.runner(session.id).record.recentMessages).toEqual([
    'second',
    long.slice(0, 4000),
    'fourth',
    'fifth',
  ]);
});
