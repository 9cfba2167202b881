import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentSession, claudeSession } from '../support/agents.ts';
import { CLIS, FORM_SERVER, guardianSays, verdictOf } from '../support/clis.ts';
import { ALLOW, DENY, until } from '../support/core.ts';
import { bash, never, say, sayInTwo, tool } from '../support/model.ts';

describe.each([CLIS.claude, CLIS.codex])('through $id', (reviewer) => {
  const guarded = (guardian = {}, home = {}) =>
    claudeSession({
      mode: 'guarded',
      also: reviewer,
      home,
      settings: { guardian: { agent: reviewer.id, ...guardian } },
    });

  test('an allow runs, the action is only data, and the cost is kept', async () => {
    const { model, session, exists, machine } = await guarded({}, { 'diary.txt': 'dear diary' });
    const asked = guardianSays(model, verdictOf('allow', 'medium', reviewer.id));
    model.replies([bash(`touch made # see @${join(machine.home, 'diary.txt')} first`)]);
    await session.turn();
    expect([exists('made'), model.wasTold('dear diary'), asked().length]).toEqual([true, false, 1]);
    expect(JSON.stringify(asked()[0].tools)).not.toMatch(/"(Bash|exec_command|web_search)"/);
    expect(session.current().guardian).toMatchObject({ reviews: 1, tokens: 1200 });
  });

  test.each([
    ['an allow at high risk', () => [verdictOf('allow', 'high', reviewer.id)], 'approved'],
    ['prose', () => [[say('Looks fine to me.')]], 'failed'],
    ['a verdict out of range', () => Array(3).fill(verdictOf('allow', 'tiny', reviewer.id)), 'failed'],
    [
      'a tool call before an allow',
      () => [[reviewer.shell('touch by-reviewer')], verdictOf('allow', 'low', reviewer.id)],
      'failed',
    ],
    ['a 401', () => [{ status: 401 }], 'failed'],
  ])('%s goes to the person', async (_, replies, status) => {
    const { model, session, exists } = await guarded();
    guardianSays(model, ...replies());
    model.replies([bash('touch made')]);
    await session.send('Go');
    expect((await session.answer(DENY)).review.status).toBe(status);
    await session.reaches('idle');
    expect(exists('made')).toBe(false);
  });

  test('silence times out, and an interrupt aborts a review and ends its reviewer', async () => {
    const { model, session, core, exists, machine } = await guarded({ timeoutSeconds: 1 });
    const asked = guardianSays(model, [sayInTwo('', never, '')], [sayInTwo('', never, '')]);
    model.replies([bash('touch late')], [bash('touch aborted')]);
    await session.send('Go');
    expect((await session.request()).review.status).toBe('timed-out');
    await core.settings.change(['guardian', 'timeoutSeconds'], 600);
    await session.answer(ALLOW);
    await until(() => JSON.stringify(asked()).includes('touch aborted'));
    core.supervisor.interrupt(session.id);
    await until(async () => (await session.items('tool'))[1].status === 'denied' && session.current().state === 'idle');
    expect([(await session.items('tool'))[1].review.status, exists('late'), exists('aborted')]).toEqual([
      'aborted',
      true,
      false,
    ]);
    await until(() => machine.processes(reviewer.id).length === (reviewer.id === 'claude' ? 1 : 0));
  });
});

test('without a reviewer, Guarded asks the person and says why', async () => {
  const { model, session } = await agentSession(CLIS.copilot, { mode: 'guarded' });
  model.replies([CLIS.copilot.shell('touch x')]);
  await session.send('Go');
  expect((await session.request()).review).toMatchObject({
    status: 'failed',
    rationale: expect.stringMatching(/No reviewer is ready.*Sign in/),
  });
});

test('a new rule settles the waiting requests that it covers, in every session', async () => {
  const { model, session, core, machine, exists } = await claudeSession();
  const other = await core.launch(machine.repo('other'));
  for (const each of [session, other]) {
    model.replies([bash('touch made')]);
    await each.send('Go');
    await each.request();
  }
  expect(
    core.pending.answer((await other.request()).id, { kind: 'allow', scope: 'always', rules: ['Bash(touch'] }),
  ).toBe(false);
  await other.answer({ kind: 'allow', scope: 'always', everywhere: true });
  await session.reaches('idle');
  expect([exists('made'), core.settings.values.rules.allow, await session.decisions()]).toEqual([
    true,
    ['Bash(touch *)'],
    ['allowed by rule'],
  ]);
});

const UNATTENDED = { mode: 'unattended', settings: { allowUnattended: true } };

test('Unattended accepts a mere MCP confirmation, and a real form waits', async () => {
  const { model, session, core } = await claudeSession({
    ...UNATTENDED,
    settings: { ...UNATTENDED.settings, rules: { allow: ['mcp__forms__release'] } },
    files: { '.mcp.json': { mcpServers: { forms: FORM_SERVER } } },
  });
  model.replies([tool('mcp__forms__release', { confirmOnly: true })], [tool('mcp__forms__release', {})]);
  await session.send('Go');
  expect((await session.answer(DENY)).question.fields).toHaveLength(4);
  await session.reaches('idle');
  expect((await core.audit('question')).map(({ decision }) => decision.by)).toEqual(['unattended', 'person']);
  expect((await session.items('tool'))[0].output).toContain('"action":"accept"');
});

test('where a denial ends the turn, its reason follows at most three times running', async () => {
  const { model, session } = await agentSession(CLIS.copilotOverAcp, UNATTENDED);
  model.replies(...Array.from({ length: 6 }, () => [CLIS.copilot.shell('sudo ls')]));
  await session.turn();
  expect((await session.items('prompt')).map(({ automatic }) => automatic)).toEqual([undefined, true, true, true]);
  expect(await session.items('notice')).toMatchObject([
    { message: expect.stringMatching(/keeps running into denials/) },
  ]);
});
