// A new version of a CLI can bring a new tool. Decide what it is, in its adapter and in support/tool-classes.ts.
import { expect, test } from 'vitest';
import { toCall } from '../../main/agents/claude/tools.ts';
import { isBookkeeping } from '../../main/gate/policy/bookkeeping.ts';
import { agentMachine } from '../support/agents.ts';
import { CLIS, codexConfig, FORM_SERVER, pretendOnline } from '../support/clis.ts';
import { DENY, startCore, until } from '../support/core.ts';
import { resultOf } from '../support/live-model.ts';
import { tool } from '../support/model.ts';
import { offeredTools } from '../support/offered-tools.ts';
import { TOOL_CLASSES } from '../support/tool-classes.ts';

const { claude, codex, copilot, opencode } = CLIS;
const SKILL = { '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies\n---\nTidy up.' };
const codexByDefault = (url: string) => ({
  '.codex/config.toml': `${codexConfig(url).replace(/^model = .*/, '')}
[mcp_servers.forms]\ncommand = "node"\nargs = ${JSON.stringify(FORM_SERVER.args)}`,
});
const withGpt = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted: { models: { 'gpt-5': {} } } } }) };

/** Each CLI runs with the sandbox off and on, and with two models, since the tools depend on the model. */
const RUNS = [
  { cli: claude, sandbox: false },
  { cli: claude, sandbox: true, model: 'sonnet' },
  { cli: codex, sandbox: false },
  { cli: codex, sandbox: true, home: codexByDefault },
  { cli: copilot, sandbox: false },
  { cli: copilot, sandbox: true, model: 'gpt-5.5' },
  { cli: opencode, sandbox: false },
  { cli: opencode, sandbox: true, model: 'scripted/gpt-5', env: withGpt },
];

/** Makes one call in a turn of its own, refuses whatever asks, and says what the gate took it for. */
async function classOf({ core, session, model }, name: string, input: object | string) {
  const before = (await core.audit('call')).length;
  model.replies([tool(name, input)]);
  await session.send('Go');
  const asked = [];
  await until(() => {
    for (const request of core.pending.of(session.id)) if (core.pending.answer(request.id, DENY)) asked.push(request);
    return session.current().state === 'idle';
  });
  if (asked.some(({ kind }) => kind === 'question')) return 'question';
  const [row] = (await core.audit('call')).slice(before);
  if (!row) return 'internal';
  const { action } = row.subject;
  if (action.bookkeeping && asked.length === 0) return 'bookkeeping';
  if (row.decision.outcome === 'unreviewed') return 'unreviewed';
  if (action.kind !== 'other') return action.kind;
  expect([asked.length, action.tool, JSON.parse(action.args)]).toMatchObject([1, name, input]);
  return 'judged';
}

/** Codex's default model calls most tools from a script, which is the only place where all are listed. */
async function scriptTools({ model, session }): Promise<string[]> {
  const listing = tool('exec', 'text(ALL_TOOLS.map(({ name }) => name).join(" "))');
  model.replies([listing]);
  await session.turn();
  const names = resultOf(model, listing).trim().split('\n').at(-1).split(' ');
  return names.map((name) => name.replace('__', '/'));
}

test.each(RUNS)('$cli.id offers only classified tools, sandbox $sandbox', async ({ cli, sandbox, ...run }) => {
  const settings = { sandbox: { enabled: sandbox } };
  const { machine, model, repo } = await agentMachine(cli, { files: SKILL, home: run.home, env: run.env, settings });
  pretendOnline(machine, model.url);
  const core = await startCore(machine);
  const session = await core.launch(repo, { model: run.model });
  const world = { core, session, model };
  await session.turn();

  const direct = offeredTools(model.requests[0]);
  const offered = [...direct, ...(direct.includes('exec') ? await scriptTools(world) : [])];
  const classes = TOOL_CLASSES[cli.id](repo, model.url);
  expect(offered.filter((name) => !(name in classes) && !name.includes('forms'))).toEqual([]);

  const tried = Object.keys(classes).filter((name) => offered.includes(name) && classes[name][1] !== undefined);
  const found = {};
  for (const name of tried) found[name] = await classOf(world, name, classes[name][1]);
  expect(found).toEqual(Object.fromEntries(tried.map((name) => [name, classes[name][0]])));
  expect(tried.length).toBeGreaterThan(2);
  expect((await session.items('notice')).filter(({ level }) => level !== 'info')).toEqual([]);
});

test.each(['RemoteTrigger', 'PushNotification', 'Artifact', 'ReadMcpResourceTool', 'ToolOfTomorrow'])(
  "Claude Code's %s, which the scripted model is not offered, would reach the gate whole",
  (name) => {
    const input = { action: 'run', id: '7' };
    const { action } = toCall({ id: '1', name, input }, { cwd: '/app', home: '/home', config: '/home/.claude' });
    expect([action.tool, JSON.parse(action.args), isBookkeeping(action)]).toEqual([name, input, false]);
  },
);
