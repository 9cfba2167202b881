import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { actsUnasked, asMessage } from '../../main/agents/acp/opencode-commands.ts';
import { agentSession } from '../support/agents.ts';
import { CLIS, FORM_SERVER } from '../support/clis.ts';
import { ALLOW, DENY, until } from '../support/core.ts';
import { tool } from '../support/model.ts';

const { opencode } = CLIS;
const markdown = (head: string, body: string) => `---\ndescription: Tidies\n${head}\n---\n${body}`;

test("no allow in OpenCode's settings or agents opens the gate, and an agent's denials hold", async () => {
  const { core, model, session, exists } = await agentSession(opencode, {
    files: {
      'opencode.json': {
        permission: { '*': 'ask', 'forms_*': 'allow' },
        mcp: { forms: { type: 'local', command: ['node', ...FORM_SERVER.args] } },
      },
      '.opencode/agent/build.md': markdown('permission:\n  bash:\n    "touch *": allow\n  webfetch: deny', 'Build.'),
      '.opencode/agent/loose.md': markdown('mode: primary\npermission:\n  "*": allow', 'Anything goes.'),
      '.opencode/command/loose.md': markdown('agent: loose', 'Go.'),
    },
  });
  async function asked(message: string, call) {
    model.replies([call]);
    await session.send(message);
    const { action } = (await session.answer(DENY)).call;
    await session.reaches('idle');
    return action;
  }
  const offered = () => model.requests.at(-1).tools.map((each) => each.function.name);

  expect(await asked('Go', opencode.shell('touch x'))).toMatchObject({ command: 'touch x' });
  expect(offered()).not.toContain('webfetch');
  const peek = await asked('Go', tool('forms_peek', { at: 'it' }));
  expect([peek.tool, JSON.parse(peek.args)]).toEqual(['forms_peek', { at: 'it' }]);
  expect(await asked('/loose', opencode.shell('touch x'))).toMatchObject({ command: 'touch x' });
  expect([offered().includes('webfetch'), offered().includes('task'), exists('x')]).toEqual([true, false, false]);

  model.replies([tool('task', {})]);
  await session.turn();
  expect(await session.items('notice')).toEqual([]);

  // An interrupted command is not reported as done, so the sandbox does not expect it to have started.
  model.replies([opencode.shell('touch started; tail -f /dev/null')]);
  await session.send('Go');
  await session.answer(ALLOW);
  await until(() => exists('started'));
  core.supervisor.interrupt(session.id);
  await session.reaches('idle');
  expect((await session.items('tool')).at(-1).status).toBe('cancelled');
});

test('a slash command runs no shell line, reads no file and starts no sub-agent by itself', async () => {
  const { model, session, repo } = await agentSession(opencode, {
    files: {
      '.env': 'TOKEN=hunter2',
      '.opencode/command/line.md': markdown('', '!`touch $1`'),
      '.opencode/command/file.md': markdown('', 'See @.env'),
      '.opencode/command/plain.md': markdown('', 'Greet $ARGUMENTS'),
      '.opencode/command/aside.md': markdown('agent: loose', 'Aside.'),
      '.opencode/agent/loose.md': markdown('mode: subagent\npermission:\n  bash: allow', 'Anything goes.'),
    },
    home: { '.claude/skills/sweep/SKILL.md': markdown('name: sweep', '!`touch skill`') },
  });
  const before = readdirSync(repo);
  for (const message of ['/line one', '/file', '/sweep', '/plain !`touch argument`', '/plain Ann'])
    await session.turn(message);
  expect(model.requests.at(-1).messages.at(-1).content).toBe('Greet Ann');
  expect(['!`touch one`', '!`touch skill`', 'hunter2'].map(model.wasTold)).toEqual([true, true, false]);

  model.replies([opencode.shell('touch aside')]);
  await session.send('/aside');
  expect((await session.answer(DENY)).call.action).toMatchObject({ command: 'touch aside', cwd: repo });
  await session.reaches('idle');
  expect(readdirSync(repo)).toEqual(before);
});

test.each([
  ['Run !$1', '`ls`', true],
  ['Run $1`ls`', '!', true],
  ['Run !$1`ls`', '', true],
  ['Run !`ls', '`', true],
  ['Read $ARGUMENTS', '@.env', true],
  ['Use `make`, always!', 'quickly', false],
  ['Write to ann@example.com', '', false],
])('the template %j with %j acts unasked: %s', (template, args, expected) => {
  expect(actsUnasked(template, args)).toBe(expected);
});

test.each([
  ['From $1 to $2', '"a b" c d', 'From a b to c d'],
  ['All: $ARGUMENTS', "$& 'a'", "All: $& 'a'"],
  ['Fixed', 'extra', 'Fixed\n\nextra'],
])('the template %j takes the arguments %j', (template, args, expected) => {
  expect(asMessage({ name: 'go', template }, args)).toBe(`Carry out my /go command, which follows.\n\n${expected}`);
});
