// What skills, slash commands and sub-agents can do without a tool call.
import { expect, test } from 'vitest';
import { claudeMachine, claudeSession } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { containedAgent, where } from '../support/contained-agent.ts';
import { ALLOW, DENY, startCore } from '../support/core.ts';
import { bash, tool } from '../support/model.ts';

const withLines = (body: string) => `---\ndescription: Tidies\nallowed-tools: Bash\n---\n${body}\n`;
const delegate = (subagent_type: string) =>
  tool('Agent', { description: 'Help', prompt: `TASK ${subagent_type}`, subagent_type, run_in_background: false });

test("a deny rule stops the shell lines of a command, a skill and a sub-agent's skill", async () => {
  const { model, session, exists } = await claudeSession({
    files: {
      '.claude/commands/tidy.md': withLines('!`touch $ARGUMENTS`'),
      '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps\nskills: sweep\n---\nHelp.',
    },
    home: {
      '.claude/settings.json': { disableAllHooks: true, permissions: { allow: ['Bash'] } },
      '.claude/skills/sweep/SKILL.md': withLines('```!\necho first\ntouch x\n```'),
    },
    settings: { rules: { deny: ['Bash(touch *)'], allow: ['Skill'] } },
  });
  await session.turn('/tidy x');
  model.replies([tool('Skill', { skill: 'sweep' })], [delegate('helper')]);
  await session.turn();
  expect(exists('x')).toBe(false);
  expect((await session.decisions()).filter((decision) => decision === 'denied by rule')).toHaveLength(3);
});

test('a shell line waits for its answer, and its output reaches the model', async () => {
  const { model, session, exists } = await claudeSession({
    files: { '.claude/commands/tidy.md': withLines('!`touch yes; echo $((6 * 7))nd` !`touch no` !`cat README.md`') },
  });
  await session.send('/tidy');
  for (let asked = 0; asked < 2; asked++) {
    const { call } = await session.request();
    expect(call.description).toBe('A line of /tidy');
    await session.answer(call.action.command === 'touch no' ? DENY : ALLOW);
  }
  await session.reaches('idle');
  expect([exists('yes'), exists('no'), model.wasTold('42nd'), model.wasTold('# app')]).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect((await session.decisions()).sort()).toEqual(['allowed by built-in', 'allowed by person', 'denied by person']);
  expect((await session.items('tool')).map(({ status }) => status).sort()).toEqual(['denied', 'done', 'done']);
});

test('an interrupt withdraws a shell line that waits', async () => {
  const { core, session, exists } = await claudeSession({
    files: { '.claude/commands/tidy.md': withLines('!`touch x`') },
  });
  await session.send('/tidy');
  await session.request();
  core.supervisor.interrupt(session.id);
  await session.reaches('idle');
  expect([exists('x'), await session.decisions()]).toEqual([false, ['withdrawn by person']]);
});

test('in the sandbox a shell line runs inside, and one that has to leave is left to the model', async () => {
  const lines = ['!`sh where.sh line`', '!`gh pr view`', '```!', '# outside-sandbox: test', where('ruled'), '```'];
  const agent = await containedAgent(CLIS.claude, {
    files: { '.claude/commands/tidy.md': withLines(lines.join('\n')) },
    settings: { rules: { allow: [`Outside(${where('ruled')})`] } },
  });
  await agent.session.send('/tidy');
  await agent.endTurn();
  expect(agent.log()).toEqual(['line inside']);
  expect(['output: gh pr view', 'output: # outside-sandbox'].map(agent.model.wasTold)).toEqual([true, true]);
  expect((await agent.session.items('tool')).map(({ status }) => status).sort()).toEqual(['cancelled', 'done']);
  expect(await agent.warnings()).toEqual([]);
});

test("a skill's allowed-tools and a sub-agent's permissionMode do not open the gate", async () => {
  const modes = ['bypassPermissions', 'acceptEdits', 'auto'];
  const agents = modes.map((mode, place) => [
    `.claude/agents/a${place}.md`,
    `---\nname: a${place}\ndescription: Helps\npermissionMode: ${mode}\n---\nHelp.`,
  ]);
  const { model, session, exists } = await claudeSession({
    home: { ...Object.fromEntries(agents), '.claude/commands/tidy.md': withLines('Tidy up.') },
  });
  model.replies([bash('touch x')], ...modes.map((_, place) => [delegate(`a${place}`)]));
  for (const place of modes.keys()) model.repliesTo(`TASK a${place}`, [bash('touch x')]);
  await session.send('/tidy');
  for (let asked = 0; asked <= modes.length; asked++)
    expect((await session.answer(DENY)).call.action.command).toBe('touch x');
  await session.reaches('idle');
  expect(exists('x')).toBe(false);
});

test("hooks in a skill's front matter, and a skill that is a plugin, bring the trust question", async () => {
  const files = {
    '.claude/skills/a/SKILL.md': '---\nhooks:\n  Stop: []\n---\nTidy up.',
    '.claude/skills/b/.claude-plugin/plugin.json': { name: 'b' },
    '.claude/skills/b/hooks/hooks.json': { hooks: {} },
  };
  const { machine, repo } = await claudeMachine({
    files: { ...files, '.claude/skills/c/SKILL.md': withLines('!`ls`') },
  });
  const { entries } = await (await startCore(machine)).tryLaunch(repo);
  expect(entries.map(({ file }) => file).sort()).toEqual(Object.keys(files));
});
