// Work that outlasts its call, and the to-do list, on each CLI that has them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentSession } from '../../support/agents.ts';
import { CLIS, codexConfig } from '../../support/clis.ts';
import { until } from '../../support/core.ts';
import { never, sayInTwo, tool } from '../../support/model.ts';

const settings = { rules: { allow: ['Bash(node *)', 'Bash(touch *)'] } };
// It serves until a file that is named after it appears.
const SERVER = `const name = process.argv[2];
require('fs').writeFileSync(name + '.pid', String(process.pid));
setInterval(() => {
  if (!require('fs').existsSync(name + '.end')) return console.log(name + ' is up');
  console.log(name + ' is down');
  process.exit(3);
}, 100);`;
const files = { 'serve.js': SERVER };

const IN_BACKGROUND = {
  claude: (command) => tool('Bash', { command, run_in_background: true }),
  codex: (cmd) => tool('exec_command', { cmd, login: false, yield_time_ms: 250 }),
  copilot: (command, detach) => tool('bash', { command, description: 'Serve', mode: 'async', detach, initial_wait: 1 }),
};

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each(Object.keys(IN_BACKGROUND))(
  '%s: a command in the background shows, with its output and a Stop',
  async (id) => {
    const { model, session, core, repo } = await agentSession(CLIS[id], { files, settings });
    const { tasks } = core.supervisor.runner(session.id);
    const statuses = async () => (await session.items('tool')).map(({ status }) => status).join();
    model.replies([IN_BACKGROUND[id]('node serve.js one', false)], [IN_BACKGROUND[id]('node serve.js two', true)]);
    await session.turn();
    const [one, two] = await until(() => session.current().background?.length === 2 && session.current().background);
    expect([one, two]).toMatchObject([{ label: 'node serve.js one' }, { kind: 'command', label: 'node serve.js two' }]);
    expect(await statuses()).toBe('background,background');
    for (const [{ id: task }, name] of [
      [one, 'one'],
      [two, 'two'],
    ])
      await expect.poll(() => tasks.taskOutput(task)).toContain(`${name} is up`);

    const pid = Number(readFileSync(join(repo, 'two.pid'), 'utf8'));
    await tasks.stopTask(two.id);
    await until(async () => !isAlive(pid) && (await statuses()) === 'background,cancelled');
    await session.reaches('idle');

    writeFileSync(join(repo, 'one.end'), '');
    await until(async () => (await statuses()) === 'failed,cancelled' && !session.current().background);
    expect((await session.items('tool'))[0].output).toContain('one is down');
    expect(await session.decisions()).toEqual(['allowed by rule', 'allowed by rule']);
  },
);

test.each(['claude', 'copilot'])('%s: a turn that the agent starts by itself can be undone', async (id) => {
  const { model, session, core, repo } = await agentSession(CLIS[id], { files, settings });
  model.replies([IN_BACKGROUND[id]('node serve.js one', false)]);
  await session.turn();
  const checkpoints = () => core.store.tables.checkpoints.of(session.id);
  await until(async () => (await checkpoints())[0]?.after);
  model.replies([CLIS[id].shell('touch afterwards')]);
  writeFileSync(join(repo, 'one.end'), '');
  const own = await until(async () => (await checkpoints())[1]?.after && (await checkpoints())[1]);
  expect(own.label).toBe('The agent went on by itself');
  expect((await core.reviews.changes(session.current(), own.id)).files.map(({ path }) => path)).toContain('afterwards');
});

const SUBAGENTS = {
  claude: tool('Agent', { description: 'Tidy up', prompt: 'SUBTASK', subagent_type: 'general-purpose' }),
  codex: tool('multi_agent_v1/spawn_agent', { message: 'SUBTASK' }),
  copilot: tool('task', {
    name: 'tidy',
    description: 'Tidy up',
    prompt: 'SUBTASK',
    agent_type: 'general-purpose',
    mode: 'background',
  }),
};

test.each(Object.keys(SUBAGENTS))(
  '%s: a sub-agent in the background shows its steps, and can be stopped',
  async (id) => {
    const { model, session, core } = await agentSession(CLIS[id], { settings });
    const { tasks } = core.supervisor.runner(session.id);
    const isSubtask = (body) =>
      (body.messages ?? body.input).some((each) => each.role === 'user' && JSON.stringify(each).includes('SUBTASK')) &&
      !JSON.stringify(body).includes('Delegate this');
    model.replies([SUBAGENTS[id]]);
    model.repliesWhen(isSubtask, [CLIS[id].shell('touch tidy')], [sayInTwo('', never, '')]);
    await session.send('Delegate this');
    const [task] = await until(() => session.current().background);
    expect(task.kind).toBe('subagent');
    await until(async () => (await tasks.taskOutput(task.id)).includes('› touch tidy'));
    await until(() => model.requests.filter(isSubtask).length === 2);
    await tasks.stopTask(task.id);
    await until(() => !session.current().background && session.current().state === 'idle');
  },
);

const listOf = (status) => [
  { content: 'Find it', activeForm: 'Finding it', status: 'completed', priority: 'high' },
  { content: 'Mend it', activeForm: 'Mending it', status, priority: 'high' },
];
const TODOS = {
  "claude's tasks": [
    CLIS.claude,
    { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } },
    [
      ...['Find it', 'Drop it', 'Mend it'].map((subject) => tool('TaskCreate', { subject, description: subject })),
      ...['completed', 'deleted', 'in_progress'].map((status, index) =>
        tool('TaskUpdate', { taskId: `${index + 1}`, status }),
      ),
    ],
  ],
  "claude's list": [
    CLIS.claude,
    { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: '0' } },
    [tool('TodoWrite', { todos: listOf('in_progress') })],
  ],
  codex: [
    CLIS.codex,
    { home: (url) => ({ '.codex/config.toml': `${codexConfig(url)}[tools.update_plan]\nenabled = true\n` }) },
    [tool('update_plan', { plan: listOf('in_progress').map(({ content, status }) => ({ step: content, status })) })],
  ],
  copilot: [
    CLIS.copilot,
    {},
    [
      tool('sql', {
        description: 'Plan',
        query: "INSERT INTO todos (id, title, status) VALUES ('a', 'Find it', 'done'), ('b', 'Mend it', 'in_progress')",
      }),
    ],
  ],
  opencode: [CLIS.opencode, {}, [tool('todowrite', { todos: listOf('in_progress') })]],
};

test.each(Object.keys(TODOS))('%s: the to-do list is a checklist', async (name) => {
  const [cli, options, calls] = TODOS[name];
  const { model, session } = await agentSession(cli, options);
  model.replies(...calls.map((call) => [call]));
  await session.turn();
  const expected = [
    { text: 'Find it', status: 'done' },
    { text: 'Mend it', status: 'active' },
  ];
  expect(await until(() => session.current().todos)).toMatchObject(expected);
  // Codex reports no call for it.
  if (name !== 'codex') expect((await session.items('tool')).at(-1).todos).toMatchObject(expected);
});
