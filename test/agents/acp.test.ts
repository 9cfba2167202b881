import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toCall } from '../../main/agents/acp/calls.ts';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { ALLOW, DENY, startCore, testMachine, until } from '../support/core.ts';
import { tool } from '../support/model.ts';

const { copilotOverAcp: acp, opencode } = CLIS;

test('a variable and a slash command that switch approvals off are stripped and refused', async () => {
  const { model, session, repo, core } = await agentSession(acp, { env: { COPILOT_ALLOW_ALL: 'true' } });
  await expect(session.send(' /Allow-All on')).rejects.toThrow(/past the gate/);
  model.replies([acp.read(join(repo, 'README.md'))], [acp.shell('touch x')]);
  await session.send('Go');
  await session.answer(DENY);
  await session.reaches('idle');
  expect(await session.decisions()).toEqual(['unreviewed by agent', 'denied by person']);
  expect([await session.items('notice'), (await session.items('prompt')).length]).toEqual([[], 1]);
  expect(core.agents.all().find(({ id }) => id === acp.id).capabilities.neverSubmits).toContain('read');
});

test('a command and a write that never asked bring a warning, and are unreviewed', async () => {
  const settings = {
    acpAgents: { [acp.id]: { command: 'copilot', args: ['--acp', '--no-auto-update', '--allow-all-tools'] } },
  };
  const { model, session, repo } = await agentSession(acp, { settings });
  model.replies([acp.shell('touch x')], [tool('create', { path: join(repo, 'y'), file_text: 'y' })]);
  await session.turn();
  expect(await session.decisions()).toEqual(['unreviewed by agent', 'unreviewed by agent']);
  expect((await session.items('notice')).map(({ level }) => level)).toEqual(['warning', 'warning']);
});

test("a repository's hooks, which ACP cannot switch off, bring the trust question", async () => {
  const { machine, repo } = await agentMachine(acp, {
    files: { '.github/hooks/a.json': { hooks: {} }, '.opencode/plugin/a.js': 'x' },
  });
  expect((await (await startCore(machine)).tryLaunch(repo)).entries.map(({ file }) => file)).toEqual([
    '.github/hooks/a.json',
    '.opencode/plugin/a.js',
  ]);
});

test('the OpenCode preset asks despite its own settings, takes a model, and resumes', async () => {
  const { model, machine, repo, exists } = await agentMachine(opencode);
  const session = await (await startCore(machine)).launch(repo, { model: 'scripted/two' });
  model.replies(
    [opencode.shell('touch x')],
    [tool('write', { filePath: join(repo, 'new.txt'), content: 'hi\n' })],
    [tool('read', { filePath: join(repo, '../../.gitconfig') })],
  );
  await session.send('Remember marmalade');
  expect((await session.answer(ALLOW)).call.action).toMatchObject({ kind: 'shell', command: 'touch x' });
  expect((await session.answer(ALLOW)).call.action.files).toMatchObject([
    { path: join(repo, 'new.txt'), diff: expect.stringContaining('+hi') },
  ]);
  for (const answer of [ALLOW, DENY]) expect((await session.answer(answer)).call.action.kind).toBe('read');
  await session.reaches('idle');
  await session.stop();
  await session.resume();
  await session.turn();
  expect([exists('x'), exists('new.txt'), model.requests.at(-1).model]).toEqual([true, true, 'two']);
  expect(JSON.stringify(model.requests.at(-1))).toContain('marmalade');
  expect(await session.items('notice')).toEqual([]);
});

test("an MCP call's arguments cannot make it pass for OpenCode's request for a folder", () => {
  const kindOf = (title: string, parentDir: string) =>
    toCall({ toolCallId: '1', kind: 'other', title, rawInput: { parentDir, filepath: '/app/a' } }, '/app').action.kind;
  expect([kindOf('/app', '/app'), kindOf('db_drop', '/app'), kindOf('db_drop', 'db_drop')]).toEqual([
    'read',
    'other',
    'other',
  ]);
});

test('two requests that share a tool-call id each get their own answer, and a bypass mode is switched back', async () => {
  const machine = testMachine();
  // No real agent has both requests open at once, nor starts in such a mode.
  machine.script(
    'twin',
    `const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const say = (text) => send({ method: 'session/update', params: { sessionId: 's', update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } } } });
    const options = ['allow_always', 'allow_once', 'reject_once'].map((kind, index) => ({ kind, name: kind, optionId: 'o' + index }));
    let mode = 'yolo';
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params, result } = JSON.parse(line);
      if (!method) return say(id + '=' + result.outcome.optionId + ' ');
      mode = params.modeId ?? mode;
      const modes = { currentModeId: mode, availableModes: ['yolo', 'default'].map((id) => ({ id, name: id })) };
      if (method !== 'session/prompt') return send({ id, result: { protocolVersion: 1, sessionId: 's', modes } });
      console.log('garbage\\nnull\\n{}');
      say(mode + ' ');
      for (const command of ['make', 'cmake']) send({ id: command, method: 'session/request_permission', params: { sessionId: 's', options, toolCall: { toolCallId: 'same', kind: 'execute', rawInput: { command } } } });
    });`,
  );
  machine.settings({ defaultAgent: 'twin', acpAgents: { twin: { command: 'twin' } } });
  const core = await startCore(machine);
  const session = await core.launch(machine.repo('app'));
  await session.send('Go');
  for (const { id, call } of await session.requests(2))
    core.pending.answer(id, call.action.command === 'make' ? DENY : ALLOW);
  await until(async () => (await session.text()).split(' ').length === 4);
  expect((await session.text()).trim().split(' ').sort()).toEqual(['cmake=o1', 'default', 'make=o2']);
});
