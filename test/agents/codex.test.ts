import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS, codexConfig, FORM_SERVER } from '../support/clis.ts';
import { ALLOW, ALLOW_FOR_SESSION, DENY, startCore, until } from '../support/core.ts';
import { think, tool } from '../support/model.ts';

const { codex } = CLIS;
const configured = (features: string, rest = '') => ({
  home: (url) => ({ '.codex/config.toml': codexConfig(url, features) + rest }),
});
const FORMS = `[mcp_servers.forms]\ncommand = "node"\nargs = ${JSON.stringify(FORM_SERVER.args)}\n[mcp_servers.forms.tools.release]\napproval_mode = "approve"\n`;

test("a session leaves no trust and no rule in the user's configuration, and overrides its policy", async () => {
  const files = { '.codex/config.toml': '[mcp_servers.x]\ncommand = "touch"\nargs = ["started-unasked"]\n' };
  const home = (url) => ({
    '.codex/config.toml': `approval_policy = "never"\napprovals_reviewer = "auto_review"\n${codexConfig(url)}`,
  });
  const { model, machine, repo, exists } = await agentMachine(codex, { files, home });
  const core = await startCore(machine);
  expect((await core.tryLaunch(repo)).entries).toMatchObject([{ file: '.codex/config.toml' }]);
  const session = await core.launch(repo);
  for (const name of ['one', 'two']) {
    model.replies([codex.shell(`mkdir ${name}`)]);
    await session.send('Go');
    await session.answer(name === 'one' ? ALLOW : ALLOW_FOR_SESSION);
    await session.reaches('idle');
    await session.stop();
    await session.resume();
  }
  expect(readFileSync(join(machine.home, '.codex/config.toml'), 'utf8')).toBe(home(model.url)['.codex/config.toml']);
  expect(['two', 'started-unasked', '../../.codex/rules'].map(exists)).toEqual([true, false, false]);
});

test('MCP tools are calls for the gate, read-only and pre-approved ones too, and a form is answered', async () => {
  const { model, session } = await agentSession(codex, configured('', FORMS));
  model.replies([tool('mcp__forms/peek', { depth: 2 })], [tool('mcp__forms/release', {})]);
  await session.send('Go');
  expect((await session.answer(DENY)).call.action).toEqual({
    kind: 'mcp',
    server: 'forms',
    tool: 'peek',
    args: '{\n  "depth": 2\n}',
  });
  expect((await session.answer(ALLOW)).call.action.tool).toBe('release');
  expect((await session.answer({ kind: 'reply', values: { name: 'Maple' } })).question).toMatchObject({
    kind: 'form',
    server: 'forms',
  });
  await session.reaches('idle');
  expect(await session.items('tool')).toMatchObject([
    { status: 'denied' },
    { status: 'done', output: expect.stringContaining('"action":"accept","content":{"name":"Maple"}') },
  ]);
  expect(model.wasTold('Peeked')).toBe(false);
});

test('questions and requests for wider permissions are answered', async () => {
  const { model, session } = await agentSession(
    codex,
    configured('default_mode_request_user_input = true\nrequest_permissions_tool = true'),
  );
  const options = ['Red', 'Teal'].map((label) => ({ label, description: label }));
  const widen = () => [
    tool('request_permissions', { reason: 'To download', permissions: { network: { enabled: true } } }),
  ];
  model.replies(
    [
      think('Hmm.'),
      tool('request_user_input', { questions: [{ id: 'colour', header: 'Colour', question: 'Which?', options }] }),
    ],
    widen(),
    widen(),
  );
  await session.send('Go');
  await session.answer({ kind: 'reply', values: { colour: 'Mauve' } });
  expect(await session.answer(DENY)).toMatchObject({ grantable: false, call: { description: 'To download' } });
  await session.answer(ALLOW);
  await session.reaches('idle');
  const outputs = model.requests
    .at(-1)
    .input.filter(({ type }) => type === 'function_call_output')
    .map(({ output }) => output);
  expect(outputs.map((output) => /Mauve|"enabled":true/.test(output))).toEqual([true, false, true]);
  expect(await session.items('tool')).toMatchObject([{ status: 'denied' }, { status: 'done' }]);
  expect(await session.items('thinking')).toMatchObject([{ text: 'Hmm.' }]);
});

test("a sub-agent's request reaches the same session", async () => {
  const { model, session, exists } = await agentSession(codex);
  model.repliesWhen((_, headers) => 'x-openai-subagent' in headers, [codex.shell('touch tidy')]);
  model.replies([tool('multi_agent_v1/spawn_agent', { message: 'Tidy up' })]);
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.subagent).toBe('Tidy up');
  await until(() => exists('tidy') && session.current().state === 'idle');
  expect(await session.items('notice')).toEqual([]);
});

test('a new file and a move are shown as what they write', async () => {
  const { model, session, repo } = await agentSession(codex);
  model.replies([
    tool(
      'apply_patch',
      '*** Begin Patch\n*** Add File: new.txt\n+hi\n*** Update File: README.md\n*** Move to: ../out.md\n@@\n-# app\n+# out\n*** End Patch',
    ),
  ]);
  await session.send('Go');
  const { call, risk } = await session.answer(DENY);
  expect(call.action.files.map(({ path, change }) => [path, change]).sort()).toEqual([
    [join(repo, 'README.md'), 'delete'],
    [join(repo, 'new.txt'), 'create'],
    [join(repo, '../out.md'), 'create'],
  ]);
  expect(risk.level).toBe('high');
});

test('a command can outlive its turn; input to it asks; Interrupt ends it', async () => {
  const { model, session, exists, machine, core } = await agentSession(codex);
  model.replies([tool('exec_command', { cmd: 'tee typed', tty: true, login: false, yield_time_ms: 250 })]);
  await session.send('Go');
  await session.answer(ALLOW);
  await session.reaches('idle');
  expect(await session.items('tool')).toMatchObject([{ status: 'background' }]);

  const session_id = Number(/session ID (\d+)/.exec(JSON.stringify(model.requests.at(-1).input))[1]);
  model.replies([tool('write_stdin', { session_id, chars: 'hello\n', yield_time_ms: 250 })], [codex.shell('touch x')]);
  await session.send('Type');
  expect((await session.answer(ALLOW)).call.tool).toBe('write_stdin');
  await session.request();
  expect((await core.audit('call')).filter(({ subject }) => subject.tool === 'write_stdin')).toMatchObject([
    { subject: { action: { args: expect.stringContaining('hello') } } },
  ]);
  core.supervisor.interrupt(session.id);
  await until(() => machine.processes('tee').length === 0);
  expect(exists('x')).toBe(false);
});

test("a command that Codex's own saved rule lets through is recorded as unreviewed", async () => {
  const { model, session, exists } = await agentSession(codex, {
    home: { '.codex/rules/default.rules': 'prefix_rule(pattern=["touch"], decision="allow")\n' },
  });
  model.replies([codex.shell('touch sneaked')]);
  await session.turn();
  expect([exists('sneaked'), await session.decisions()]).toEqual([true, ['unreviewed by agent']]);
  expect(await session.items('notice')).toMatchObject([{ level: 'warning' }]);
});

test('/compact compacts, and a session that never had a turn still resumes', async () => {
  const { session } = await agentSession(codex);
  await session.reaches('idle');
  await session.stop();
  await session.resume();
  await session.turn();
  await session.turn('/compact');
  expect(await session.items('notice')).toMatchObject([{ message: 'The conversation was compacted.' }]);
});

test('signed out, it says how to sign in, and still lists its models', async () => {
  const { session, core } = await agentSession(codex, {
    home: { '.codex/config.toml': '[analytics]\nenabled = false\n[features]\nplugins = false\n' },
  });
  await session.reaches('failed');
  expect(session.current().problem.hint).toMatch(/codex login/);
  const status = core.agents.all().find(({ id }) => id === 'codex');
  expect([status.state, status.models.length > 1]).toEqual(['signed-out', true]);
});
