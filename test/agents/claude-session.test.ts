import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, say, sayInTwo, think, tool } from '../support/model.ts';
import { claudeMachine, claudeSession } from '../support/agents.ts';
import { ALLOW, DENY, startCore, until } from '../support/core.ts';
import { isAlive, projectRoot } from '../support/machine.ts';

test('thinking and text appear once each, with tokens, cost and who pays', async () => {
  const { model, session } = await claudeSession();
  model.replies([think('Hmm.'), say('Hello there.')]);
  await session.turn('Say hello');
  expect(await session.items()).toMatchObject([
    { kind: 'prompt', text: 'Say hello', delivery: 'taken' },
    { kind: 'thinking', text: 'Hmm.', streaming: false },
    { kind: 'reply', text: 'Hello there.', streaming: false },
    { kind: 'turn', outcome: 'completed', usage: { inputTokens: 1000, outputTokens: 200 } },
  ]);
  expect(session.current()).toMatchObject({ title: 'Say hello', billing: { kind: 'api-key' } });
  expect(session.current().usage.costUsd).toBeGreaterThan(0);
  expect(JSON.stringify(model.requests[0].system)).not.toMatch(/gatehouse/i);
});

test('running totals are not counted twice, across turns, a resume and /clear', async () => {
  const { session } = await claudeSession();
  await session.turn();
  const { costUsd } = session.current().usage;
  await session.turn();
  await session.stop();
  await session.resume();
  await session.turn();
  await session.turn('/clear');
  await session.turn();
  expect(session.current().usage).toEqual({
    inputTokens: 4000,
    outputTokens: 800,
    costUsd: expect.closeTo(4 * costUsd, 6),
  });
});

test('the chosen model is used', async () => {
  const { model, machine, repo } = await claudeMachine();
  const session = await (await startCore(machine)).launch(repo, { model: 'haiku' });
  await session.turn();
  expect(model.requests[0].model).toMatch(/haiku/);
  expect(session.current().activeModel).toMatch(/haiku/);
});

test('a message sent during a turn is queued, then taken up', async () => {
  const { model, session } = await claudeSession();
  const gate = Promise.withResolvers();
  model.replies([sayInTwo('One, ', gate.promise, 'two.')]);
  await session.send('Count');
  await until(async () => (await session.text()) === 'One, ');
  await session.send('Also this');
  expect((await session.items('prompt'))[1].delivery).toBe('queued');
  gate.resolve(null);
  await until(async () => model.wasTold('Also this') && (await session.items('prompt'))[1].delivery === 'taken');
});

test('an edit is shown against the file as it is, with `$` kept as text', async () => {
  const { model, session, repo } = await claudeSession({ files: { 'a.txt': 'one\ntwo\nthree\n' } });
  const file_path = join(repo, 'a.txt');
  model.replies([tool('Read', { file_path })], [tool('Edit', { file_path, old_string: 'two', new_string: '$& 2' })]);
  await session.send('Go');
  const request = await session.answer(ALLOW);
  expect(request.call.action.files).toEqual([
    { path: file_path, change: 'modify', diff: '@@ -1,3 +1,3 @@\n one\n-two\n+$& 2\n three' },
  ]);
  await session.reaches('idle');
  expect(readFileSync(file_path, 'utf8')).toBe('one\n$& 2\nthree\n');
});

test("a background sub-agent's calls come to the gate under its name", async () => {
  const { model, session, repo } = await claudeSession();
  model.replies([tool('Agent', { description: 'Tidy up', prompt: 'SUBTASK', subagent_type: 'general-purpose' })]);
  model.repliesTo('SUBTASK', [bash('touch tidy')], [say('Tidied.')]);
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.subagent).toBe('Tidy up');
  await session.reaches('idle');
  expect(existsSync(join(repo, 'tidy'))).toBe(true);
  expect(await session.items('tool')).toMatchObject([
    { status: 'done', call: { tool: 'Agent' } },
    { status: 'done', call: { subagent: 'Tidy up' } },
  ]);
});

test("the agent's question is answered, and a wrong answer is refused", async () => {
  const { model, session, core } = await claudeSession();
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  model.replies([
    tool('AskUserQuestion', { questions: [{ question: 'Which?', header: 'Colour', multiSelect: true, options }] }),
  ]);
  await session.send('Go');
  const { id } = await session.request();
  expect([ALLOW, { kind: 'reply', values: {} }].map((answer) => core.pending.answer(id, answer))).toEqual([
    false,
    false,
  ]);
  await session.answer({ kind: 'reply', values: { 'Which?': ['Blue', 'Teal'] } });
  await session.reaches('idle');
  expect(model.wasTold('Blue, Teal')).toBe(true);
  expect(await session.items('question')).toMatchObject([{ decision: { outcome: 'allowed', reason: 'Blue, Teal' } }]);
});

test('a plan is shown, can be sent back, and once approved leaves the gate in force', async () => {
  const { model, session } = await claudeSession();
  model.replies([tool('EnterPlanMode', {})]);
  await session.turn();
  expect(session.current().planning).toBe(true);
  const file_path = /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.requests.at(-1).messages))[0];
  model.replies(
    [tool('Write', { file_path, content: '# The plan' })],
    [tool('ExitPlanMode', {})],
    [tool('ExitPlanMode', {})],
    [bash('touch x')],
  );
  await session.send('Go');
  expect((await session.answer({ kind: 'deny', reason: 'Shorter' })).question).toEqual({
    kind: 'plan',
    plan: '# The plan',
  });
  await session.answer({ kind: 'reply', values: {} });
  expect((await session.answer(DENY)).call.action.command).toBe('touch x');
  expect(model.wasTold('Shorter')).toBe(true);
  expect(session.current().planning).toBeUndefined();
});

test("an MCP tool is approved, and its server's form is filled in", async () => {
  const mcpServers = { forms: { command: 'node', args: [join(projectRoot, 'test/support/form-server.mjs')] } };
  const { model, session } = await claudeSession({ files: { '.mcp.json': { mcpServers } } });
  model.replies([tool('mcp__forms__release', {})]);
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.action).toMatchObject({ kind: 'mcp', server: 'forms', tool: 'release' });
  const { question } = await session.answer({ kind: 'reply', values: { name: 'Maple', replicas: 3, region: '' } });
  expect(question.fields.map((field) => field.type)).toEqual(['text', 'number', 'choice', 'boolean']);
  await session.reaches('idle');
  expect((await session.items('tool'))[0].output).toContain('"content":{"name":"Maple","replicas":3}');
});

test.each([
  [401, /credentials were refused \(401\)/, /claude auth login/],
  [429, /rate or usage limit \(429\)/, /Wait/],
])('a %i says what happened and what to do, and the session carries on', async (status, message, hint) => {
  const { model, session } = await claudeSession();
  model.replies({ status });
  await session.turn();
  expect(await session.items('notice')).toMatchObject([
    { level: 'error', message: expect.stringMatching(message), hint: expect.stringMatching(hint) },
  ]);
  await session.turn();
  expect((await session.items('turn')).map((turn) => turn.outcome)).toEqual(['failed', 'completed']);
});

test('a signed-out CLI says so when detected and when launched', async () => {
  const { machine, repo } = await claudeMachine();
  delete machine.env.ANTHROPIC_API_KEY;
  const core = await startCore(machine);
  const session = await core.launch(repo);
  await session.turn();
  expect(core.agents.all()[0]).toMatchObject({ state: 'signed-out', version: expect.stringMatching(/^2\./) });
  expect((await session.items('notice')).map((notice) => notice.hint)).toEqual(
    Array(2).fill(expect.stringContaining('claude auth login')),
  );
});

test('a 5 MB line arrives whole', async () => {
  const { model, session, repo, core } = await claudeSession();
  const content = 'é🙂 a line of text\n'.repeat(250_000);
  model.replies([tool('Write', { file_path: join(repo, 'big.txt'), content })]);
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.action.files[0].diff.split('\n')).toHaveLength(250_001);
  await until(async () => (await session.items('tool'))[0].status === 'done');
  expect(readFileSync(join(repo, 'big.txt'), 'utf8') === content).toBe(true);
  const [preview] = await session.items('tool');
  expect(JSON.stringify(preview).length).toBeLessThan(10_000);
  expect((await core.supervisor.wholeItem(session.id, preview.seq)).call.action.files[0].diff.length).toBeGreaterThan(
    content.length,
  );
});

test('Stop ends a running command, and a conversation that Claude Code has lost can start afresh', async () => {
  const { model, session, repo, machine } = await claudeSession();
  model.replies([bash('echo $$ > pid; exec tail -f /dev/null')]);
  await session.send('Go');
  await session.answer(ALLOW);
  const pid = await until(() => existsSync(join(repo, 'pid')) && Number(readFileSync(join(repo, 'pid'), 'utf8')));
  await session.stop();
  await until(() => !isAlive(pid));
  expect(await session.items('tool')).toMatchObject([{ status: expect.stringMatching(/cancelled|failed/) }]);

  rmSync(join(machine.home, '.claude', 'projects'), { recursive: true });
  await session.resume();
  await session.turn();
  expect((await session.items('notice')).at(-1).message).toMatch(/starts without its memory/);
});
