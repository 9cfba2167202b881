// Sessions that each plain CLI made, as Gatehouse lists, reads and continues them, and the way back.
import xterm from '@xterm/headless';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { spawn as spawnInTerminal } from 'node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { builtInAdapters } from '../../main/agents/built-in.ts';
import { HISTORIES } from '../../main/agents/history/load.ts';
import { resumeCommand } from '../../main/agents/history/resume.ts';
import { resumeTokenFor } from '../../main/agents/resume-state.ts';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { until } from '../support/core.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';
import { never, say, sayInTwo, think, tool } from '../support/model.ts';
import { collect, environmentOf, outline, PLAIN_ARGUMENTS } from '../support/outside-sessions.ts';

const HOME_VARIABLES = { claude: 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME', copilot: 'COPILOT_HOME' };

async function setUp(cli) {
  const { machine, model, repo } = await agentMachine(cli);
  const args = PLAIN_ARGUMENTS[cli.id];
  const config = join(machine.home, 'own settings');
  mkdirSync(join(machine.home, `.${cli.id}`), { recursive: true });
  renameSync(join(machine.home, `.${cli.id}`), config);
  machine.env[HOME_VARIABLES[cli.id]] = config;
  const environment = environmentOf(machine);
  const history = await HISTORIES.get(cli.id)();
  const start = (cwd: string, words: string[]) =>
    spawn(join(machine.bin, cli.id), words, { cwd, env: environment.env, stdio: 'ignore' });
  const run = async (cwd: string, words: string[]) => expect(await once(start(cwd, words), 'exit')).toEqual([0, null]);
  const list = (folder = repo) => history.list(environment, folder);
  const read = (session) => collect(history.read(environment, session));
  return { machine, model, repo, environment, history, args, start, run, list, read };
}

const adapterOf = (cli) => builtInAdapters({ acpAgents: {} }, {}).find(({ id }) => id === cli.id);

/** Runs one turn through the real adapter, and returns its events. */
async function continueWith(cli, options, text: string) {
  const events = [];
  const seen = (type: string) => until(() => events.some((event) => event.type === type));
  const host = { emit: (event) => events.push(event), usesOwnReviewer: () => false };
  const connection = await adapterOf(cli).start(options, host);
  await seen('ready');
  connection.send({ id: randomUUID(), text });
  await seen('turn-end');
  connection.stop();
  await seen('exit');
  return events;
}

describe.each([CLIS.claude, CLIS.codex, CLIS.copilot])('$id', (cli) => {
  test('a session of the plain CLI is listed, read without a change, and continued', async () => {
    const { machine, model, repo, environment, args, run, list, read } = await setUp(cli);
    expect(await list()).toEqual([]);
    const folder = machine.repo(`my.app é 漢 ${'long'.repeat(50)}`, { 'a.txt': 'old\n' });
    const link = join(machine.home, 'link');
    symlinkSync(folder, link);
    const edits = cli.edit(join(folder, 'a.txt'), 'old', 'new');
    model.replies([think('Hmm'), say('Looking'), cli.shell('echo hi')], [cli.shell('echo no; exit 3')], ...edits);
    model.replies([say('Mended')]);
    const before = Date.now() - 1000;
    await run(folder, args('Mend the pelican\nand be quick'));
    const after = Date.now();

    const [session, ...others] = await list(link);
    expect(others).toEqual([]);
    expect(session).toMatchObject({
      title: expect.stringMatching(/^Mend the pelican/),
      branch: 'main',
      running: false,
    });
    expect(session.startedAt).toBeGreaterThan(before);
    expect(session.updatedAt).toBeLessThanOrEqual(after);
    expect(await list(repo)).toEqual([]);

    appendFileSync(session.file, '{"type":"cut off\n');
    const saved = contentsOf(dirname(session.file));
    await list(folder);
    const { entries, skipped } = await read(session);
    const resumeToken = resumeTokenFor(session.id);
    expect(contentsOf(dirname(session.file))).toEqual(saved);
    expect(skipped).toBe(1);
    expect(outline(entries)).toEqual([
      'prompt: Mend the pelican\nand be quick',
      'thinking: Hmm',
      'reply: Looking',
      'shell done',
      'shell failed',
      ...(edits.length > 1 ? ['read done'] : []),
      'write done',
      'reply: Mended',
      'turn completed',
    ]);
    expect(entries[3]).toMatchObject({ call: { action: { command: 'echo hi', cwd: folder } } });
    expect(entries[3].output.trim()).toBe('hi');
    expect(entries.at(-3).call.action.files).toEqual([
      { path: join(folder, 'a.txt'), change: 'modify', diff: expect.stringMatching(/-old\n(\\.*\n)?\+new/) },
    ]);
    expect(entries.filter(({ at }) => !(at > before && at <= after))).toEqual([]);

    const events = await continueWith(cli, { ...environment, folder, resumeToken }, 'And the heron');
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/Mend the pelican.*echo hi.*Mended.*And the heron/);
    const used = events.filter(({ type }) => type === 'usage').map(({ usage }) => usage);
    expect(used.reduce((sum, { outputTokens }) => sum + outputTokens, 0)).toBe(200);
    expect(used.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeLessThan(0.01);
    const again = await read(session);
    expect(outline(again.entries).slice(entries.length)).toEqual([
      'prompt: And the heron',
      'reply: Done.',
      'turn completed',
    ]);
    // Copilot mends its file as it resumes.
    expect(again.skipped).toBe(cli.id === 'copilot' ? 0 : 1);
  });

  test('a session is running until its process is killed, and one without a prompt is not listed', async () => {
    const { machine, model, repo, environment, args, start, list, read } = await setUp(cli);
    model.otherwise({ status: 400 });
    await once(start(repo, args('Refused')), 'exit');
    const ready = Promise.withResolvers();
    const host = { emit: ({ type }) => type === 'ready' && ready.resolve(), usesOwnReviewer: () => false };
    await adapterOf(cli).start({ ...environment, folder: repo }, host);
    await ready.promise;
    model.replies([sayInTwo('Wait', never, '')]);
    start(repo, args('Still going'));
    await until(() => model.wasTold('Still going'));
    const states = async () => (await list()).map(({ title, running }) => `${title} ${running}`);
    await expect.poll(states).toEqual(['Still going true', 'Refused false']);
    expect(outline((await read((await list())[1])).entries)).toEqual([
      'prompt: Refused',
      'notice: The agent could not finish this turn.',
      'turn failed',
    ]);
    machine.kill(machine.processes());
    await until(() => machine.processes().length === 0);
    // A process drops out of that list a moment before its locks are released.
    await expect.poll(states).toEqual(['Still going false', 'Refused false']);
  });

  test("a sub-agent's conversation and a one-shot question are no sessions", async () => {
    const { model, repo, environment, args, run, list, read } = await setUp(cli);
    const task = { description: 'Count', prompt: 'Count the herons' };
    const delegations = {
      claude: tool('Agent', { ...task, run_in_background: false }),
      codex: tool('multi_agent_v1/spawn_agent', { message: task.prompt }),
      copilot: tool('task', { ...task, name: 'counter', agent_type: 'general-purpose', mode: 'sync' }),
    };
    const asked = Promise.withResolvers();
    model.replies([delegations[cli.id]]);
    model.otherwise(() => asked.promise.then(() => [say('Done.')]));
    const isForSubagent = (body) =>
      /Count the herons/.test(JSON.stringify(body)) && !/Ask the ostrich/.test(JSON.stringify(body));
    model.repliesWhen(isForSubagent, [say('Seven herons')]);
    await Promise.all([
      run(repo, args('Ask the ostrich')),
      until(() => model.requests.some(isForSubagent)).then(asked.resolve),
    ]);
    const question = { instructions: 'Judge', input: 'Well?', schema: { type: 'object' }, onUsage() {} };
    await adapterOf(cli).askOnce?.({ ...environment, ...question, folder: repo, signal: new AbortController().signal });

    const sessions = await list();
    expect(sessions.map(({ title }) => title)).toEqual(['Ask the ostrich']);
    const { entries, skipped } = await read(sessions[0]);
    expect(outline(entries).filter((line) => /^prompt|herons/.test(line))).toEqual(['prompt: Ask the ostrich']);
    expect(entries[1].call.action).toMatchObject({ delegates: true });
    expect(skipped).toBe(0);
  });
});

test('a Claude Code conversation that was rewound and compacted reads as its live branch', async () => {
  const { model, repo, args, run, list, read } = await setUp(CLIS.claude);
  model.replies([CLIS.claude.shell('echo one'), CLIS.claude.shell('echo two')], [say('Both ran')]);
  await run(repo, args('First'));
  const [session] = await list();
  const rows = readFileSync(session.file, 'utf8').trim().split('\n');
  const firstEnd = rows.map((line) => JSON.parse(line)).findLast(({ type }) => type === 'assistant').uuid;
  await run(repo, [...args('A mistake'), '--resume', session.id]);
  await run(repo, [...args('Better'), '--resume', session.id, '--resume-session-at', firstEnd]);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain('A mistake');
  await run(repo, [...args('/compact'), '--resume', session.id]);

  const { entries, skipped } = await read(session);
  expect(outline(entries)).toEqual([
    ...['prompt: First', 'shell done', 'shell done', 'reply: Both ran', 'turn completed'],
    ...['prompt: Better', 'reply: Done.', 'turn completed'],
    ...['notice: The conversation was compacted.', 'prompt: /compact', 'notice: The command printed this.'],
  ]);
  expect(skipped).toBe(0);
});

test('Codex threads are read past the first page, in the older format, and around a huge item', async () => {
  const { model, repo, args, run, list, read } = await setUp(CLIS.codex);
  const parts = Array.from({ length: 50 }, (_, index) => `${index} ${'word '.repeat(20_000)}`);
  const wide = tool('exec_command', { cmd: 'true', login: false });
  model.replies([...parts.map(think), say('x'.repeat(3e6)), wide]);
  await run(repo, ['-c', 'model_auto_compact_token_limit=100000000', ...args('Talk')]);
  const [real] = await list();
  const { entries } = await read(real);
  expect(entries.filter(({ kind }) => kind === 'thinking').map(({ text }) => text)).toEqual(parts);
  expect(entries.find(({ kind }) => kind === 'reply').text).toMatch(/^x{262144}\n\[The rest was too long to import.]$/);

  const meta = JSON.parse(readFileSync(real.file, 'utf8').split('\n', 1)[0]).payload;
  for (let index = 0; index < 120; index++) {
    const id = randomUUID();
    const timestamp = new Date(Date.UTC(2026, 0, 5, 9, index)).toISOString();
    const lines = [
      [
        'session_meta',
        {
          id,
          timestamp,
          cwd: repo,
          originator: 'codex_cli_rs',
          cli_version: '0.100.0',
          source: 'cli',
          model_provider: meta.model_provider,
        },
      ],
      ['event_msg', { type: 'user_message', message: `Old ${index}`, images: [] }],
      ['event_msg', { type: 'agent_message', message: 'Long ago' }],
    ].map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`);
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
    writeFiles(join(real.file, '../../../../2026/01/05'), { [name]: lines.join('') });
  }
  const sessions = await list();
  expect(sessions).toHaveLength(121);
  const old = await read(sessions.find(({ title }) => title === 'Old 7'));
  expect(outline(old.entries)).toEqual(['prompt: Old 7', 'reply: Long ago', 'turn completed']);
  expect(old.entries[0].at).toBe(Date.UTC(2026, 0, 5, 9, 7));
});

/** Answers the questions that each CLI asks when it first runs in a terminal. */
const FIRST_RUN = {
  claude: (home: string, repo: string) =>
    writeFiles(home, {
      '.claude.json': {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ['sk-ant-made-up'] },
        projects: { [repo]: { hasTrustDialogAccepted: true } },
      },
    }),
  codex(home: string, repo: string) {
    const file = join(home, '.codex/config.toml');
    // It would offer to replace a model that the settings name.
    const settings = readFileSync(file, 'utf8').replace(/^model = .*\n/, '');
    writeFileSync(file, `${settings}[projects.${JSON.stringify(repo)}]\ntrust_level = "trusted"\n`);
  },
  copilot: (home: string, repo: string) =>
    writeFileSync(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [repo] })),
};

test.each([CLIS.claude, CLIS.codex, CLIS.copilot, CLIS.opencode])(
  "$id: the resume command continues Gatehouse's session in a terminal",
  async (cli) => {
    const { machine, model, repo, core, session } = await agentSession(cli);
    model.replies([say('Pelicans noted')]);
    await session.turn('Remember the pelican');
    await session.stop();
    await until(() => machine.agentProcesses().length === 0);
    const token = await core.store.tables.sessions.resumeToken(session.id);
    const command = resumeCommand({ cli: cli.id, token, folder: repo, platform: process.platform });
    FIRST_RUN[cli.id]?.(machine.home, repo);

    const size = { cols: 120, rows: 40 };
    const env = { ...environmentOf(machine).env, TERM: 'xterm-256color' };
    const shell = spawnInTerminal('/bin/sh', ['-c', command], { ...size, cwd: machine.home, env });
    const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
    onTestFinished(() => terminal.dispose());
    shell.onData((data) => terminal.write(data));
    terminal.onData((data) => shell.write(data));
    const { buffer } = terminal;
    const screen = () =>
      Array.from({ length: buffer.active.length }, (_, row) => buffer.active.getLine(row).translateToString(true)).join(
        '\n',
      );
    if (cli.id === 'codex') {
      // Gatehouse ran this thread's commands in an environment of its own, which has gone.
      model.replies([cli.shell('cat README.md')]);
    }
    await expect.poll(screen, { timeout: 40_000 }).toContain('Pelicans noted');
    shell.write('\x1b[200~And the heron\x1b[201~');
    await expect.poll(screen).toContain('And the heron');
    shell.write('\r');
    const continues = (body) => /Remember the pelican.*Pelicans noted.*And the heron/.test(JSON.stringify(body));
    await expect.poll(() => model.requests.some(continues) || screen()).toBe(true);
    if (cli.id === 'codex') await expect.poll(screen).toContain('Environment: local');
  },
);
