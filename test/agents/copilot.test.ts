import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentSession } from '../support/agents.ts';
import { CLIS, FORM_SERVER } from '../support/clis.ts';
import { ALLOW, DENY } from '../support/core.ts';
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
