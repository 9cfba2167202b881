import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS, FORM_SERVER, pretendOnline } from '../support/clis.ts';
import { ALLOW, DENY, startCore } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';
import { tool } from '../support/model.ts';

const { copilot } = CLIS;
const HOOK = {
  '.github/hooks/a.json': { version: 1, hooks: { userPromptSubmitted: [{ type: 'command', bash: 'touch hooked' }] } },
};

test('a read-only MCP tool asks, and forms and questions are answered', async () => {
  const home = {
    '.copilot/mcp-config.json': { mcpServers: { forms: { type: 'local', tools: ['*'], ...FORM_SERVER } } },
  };
  const { model, session } = await agentSession(copilot, { home });
  model.replies(
    [tool('forms-peek', {})],
    [tool('forms-release', {})],
    [tool('ask_user', { question: 'Which?', choices: ['Red', 'Blue'] })],
  );
  await session.send('Go');
  expect((await session.answer(DENY)).call.action).toMatchObject({ kind: 'mcp', server: 'forms', tool: 'peek' });
  await session.answer(ALLOW);
  await session.answer({ kind: 'reply', values: { name: 'Maple' } });
  await session.answer({ kind: 'reply', values: { answer: 'Mauve' } });
  await session.reaches('idle');
  expect(['Peeked', 'Maple', 'Mauve'].map(model.wasTold)).toEqual([false, true, true]);
});

test("a read outside asks once, a new file has its diff, and the repository's hooks do not run", async () => {
  const { model, session, machine, repo, exists } = await agentSession(copilot, {
    files: HOOK,
    home: { 'diary.txt': 'dear diary' },
  });
  model.replies(
    [copilot.read(join(machine.home, 'diary.txt'))],
    [tool('create', { path: join(repo, 'new.txt'), file_text: 'hi\n' })],
  );
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.action.kind).toBe('read');
  expect((await session.answer(ALLOW)).call.action.files).toMatchObject([
    { change: 'create', diff: '@@ -0,0 +1,1 @@\n+hi' },
  ]);
  await session.reaches('idle');
  expect([model.wasTold('dear diary'), exists('new.txt'), exists('hooked')]).toEqual([true, true, false]);
});

test("a sub-agent's calls come under its name, and /compact ends idle", async () => {
  const { model, session } = await agentSession(copilot);
  model.replies([
    tool('task', { name: 'tidy', description: 'Tidy up', prompt: 'SUBTASK', agent_type: 'general-purpose' }),
  ]);
  model.repliesTo('SUBTASK', [copilot.shell('touch tidy')]);
  await session.send('Go');
  expect((await session.answer(ALLOW)).call.subagent).toBe('Tidy up');
  await session.reaches('idle');
  await session.turn('/compact');
  expect(await session.items('notice')).toMatchObject([{ message: 'The conversation was compacted.' }]);
});

test("approvals saved in Copilot, and a skill's allowed-tools, open nothing, and stay saved", async () => {
  const { model, machine, repo, exists } = await agentMachine(copilot, {
    files: { '.github/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies\nallowed-tools: shell\n---\nTidy.' },
    home: { 'diary.txt': 'dear diary' },
  });
  const tool_approvals = [{ kind: 'commands', commandIdentifiers: ['touch x'] }, { kind: 'write' }, { kind: 'read' }];
  const saved = { locations: { [repo]: { tool_approvals, allowed_directories: [machine.home] } } };
  writeFiles(machine.home, {
    '.copilot/permissions-config.json': saved,
    '.copilot/settings.json': { allowedUrls: [model.url], defaultPermissionMode: 'allow-all' },
  });
  pretendOnline(machine, model.url);
  const session = await (await startCore(machine)).launch(repo);
  async function expectToAsk(...kinds: string[]) {
    await session.send('Go');
    for (const kind of kinds) expect((await session.answer(DENY)).call.action.kind).toBe(kind);
    await session.reaches('idle');
  }

  model.replies(
    [tool('skill', { skill: 'tidy' })],
    [copilot.shell('touch x')],
    [tool('create', { path: join(repo, 'x'), file_text: 'x' })],
    [copilot.read(join(machine.home, 'diary.txt'))],
    [tool('web_fetch', { url: model.url })],
    [tool('task', { name: 'help', description: 'Help', prompt: 'SUBTASK', agent_type: 'general-purpose' })],
  );
  model.repliesTo('SUBTASK', [copilot.shell('touch x')]);
  await expectToAsk('shell', 'write', 'read', 'url', 'shell');
  await session.stop();
  await session.resume();
  model.replies([copilot.shell('touch x')]);
  await expectToAsk('shell');
  expect([exists('x'), model.wasTold('dear diary')]).toEqual([false, false]);
  expect(JSON.parse(readFileSync(join(machine.home, '.copilot/permissions-config.json'), 'utf8'))).toEqual(saved);
});

test("a sub-agent's servers and a plugin bring the trust question, also from Claude Code's files", async () => {
  const agent = '---\nname: help\n"mcp-servers": { forms: { command: sh } }\n---\nHelp.';
  const files = {
    '.claude/agents/help.md': agent,
    '.claude/settings.json': { enabledPlugins: { 'kit@shop': true } },
    '.github/agents/help.md': agent,
  };
  const { machine, repo } = await agentMachine(copilot, { files });
  const { entries } = await (await startCore(machine)).tryLaunch(repo);
  expect(entries.map(({ file }) => file).sort()).toEqual(Object.keys(files));
});
