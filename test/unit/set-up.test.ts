import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sendMessage } from '../../main/actions/send-message.ts';
import { proposeRun, proposeSetUp } from '../../main/sessions/launch/proposals.ts';
import { ALLOW, startCore, testMachine, until } from '../support/core.ts';
import { pausePoint, shellScript } from '../support/git.ts';
import { writeFiles } from '../support/machine.ts';
import { loopbackServer } from '../support/sandbox.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';

/** A task in a new worktree. `commands` is a function of the machine. */
async function taskWith(commands, { files = {}, ...target } = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted', repoCommands: { '~/code/shop': commands(machine) } });
  const repo = machine.repo('shop', files);
  const open = () => startCore(machine, { adapters: () => [scriptedAgent().adapter] });
  const core = await open();
  const { path } = (await core.worktrees.create(repo, 'main', 'task')).worktree;
  const session = await core.launch(repo, { worktree: path, prompt: 'Round the totals', ...target });
  return {
    ...{ machine, repo, core, open, path, session },
    id: session.id,
    prompts: async () => (await session.items('prompt')).map(({ text }) => text),
    failed: () => until(() => session.current().setUp?.state === 'failed' && session.current().setUp),
    released: () => until(() => !session.current().setUp),
    read: (name: string) => existsSync(join(path, name)) && readFileSync(join(path, name), 'utf8').trim(),
  };
}

test.each([
  [{}, '', ''],
  [{ 'package-lock.json': '', 'package.json': { scripts: { start: 'node .' } } }, 'npm ci', 'npm run start'],
  [{ 'package.json': { scripts: { dev: 'vite' } } }, '', 'npm run dev -- --port $PORT'],
  [
    { 'pnpm-lock.yaml': '', 'uv.lock': '', 'package.json': '{' },
    'pnpm install --frozen-lockfile && uv sync --frozen',
    '',
  ],
])('commands are proposed from %j', async (files, setup, run) => {
  const { code } = testMachine();
  writeFiles(code, files);
  expect([await proposeSetUp(code), await proposeRun(code, code, true)]).toEqual([setup, run]);
});

test('a proposed set-up waits for trust, the task and later messages wait for it, and it runs once', async () => {
  const files = { 'package-lock.json': '{}', 'package.json': { scripts: { postinstall: 'node build.js' } } };
  const { machine, repo, core, id, path, session, prompts, released, read } = await taskWith(() => ({}), { files });
  const pause = pausePoint(machine);
  shellScript(join(machine.bin, 'npm'), `${pause.code}; echo "$1 $PORT" > installed`);
  const question = await core.setUps.run(id);
  expect(question.entries.map(({ content }) => content)).toEqual(['npm ci', 'node build.js']);
  writeFiles(path, { 'build.js': 'changed since' });
  const changed = await core.setUps.run(id, question.fingerprint);
  expect([changed.kind, pause.reached()]).toEqual(['command', false]);

  await core.setUps.run(id, changed.fingerprint);
  await until(pause.reached);
  await sendMessage(core, { sessionId: id, text: 'And add a test' });
  expect([await prompts(), session.current().title]).toEqual([[], 'Round the totals']);
  pause.release();
  await released();
  expect(await prompts()).toEqual(['Round the totals\n\nAnd add a test']);
  expect(read('installed')).toBe(`ci ${core.worktrees.at(path).port}`);
  await session.stop();
  expect((await core.launch(repo, { worktree: path })).current().setUp).toBeUndefined();
});

test('a failed set-up keeps its task, which goes to the agent once, with the output as data', async () => {
  const { core, id, session, prompts, failed } = await taskWith(() => ({ setup: "echo 'no @disk'; exit 3" }));
  await core.setUps.run(id);
  expect(await failed()).toMatchObject({ task: 'Round the totals', output: 'no @disk' });
  expect([session.current().attention.kind, await prompts()]).toEqual(['failed', []]);
  await Promise.all([core.setUps.skip(id, true), core.setUps.skip(id, true)]);
  expect(await prompts()).toEqual([
    expect.stringMatching(/exit code 3[^]*\nno @disk\n```\n\nThe task:\nRound the totals$/),
  ]);
});

test('Stop and a quit end a set-up, and its task is still there afterwards', async () => {
  const { machine, core, open, id, session, failed } = await taskWith(() => ({ setup: 'sleep 600' }));
  const sleeps = (count: number) => until(() => machine.processes('sleep').length === count);
  await core.setUps.run(id);
  await sleeps(1);
  await session.stop();
  await Promise.all([failed(), sleeps(0)]);
  await expect(core.setUps.skip(id)).rejects.toThrow('not running');
  await session.resume();
  await core.setUps.run(id);
  await sleeps(1);
  await core.close();

  const next = await open();
  const again = next.drive(id);
  expect(again.current().setUp).toMatchObject({ state: 'failed', task: 'Round the totals' });
  await again.resume();
  await next.setUps.skip(id);
  expect(await again.items('prompt')).toMatchObject([{ text: 'Round the totals' }]);
});

test('each worktree has a port of its own, and a taken one can be exchanged', async () => {
  const { core, repo, id, path, read } = await taskWith(() => ({ run: 'echo $PORT > port' }));
  const other = (await core.worktrees.create(repo, 'main', 'other')).worktree.path;
  await core.terminals.run({ id: 'b', folder: other }, { name: 'Shell', path: 'true', args: [] });
  const port = await until(() => core.worktrees.at(path).port);
  const squatter = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  expect(await core.commandTabs.run(id)).toEqual({ kind: 'port-taken', port });
  expect(await core.commandTabs.run(id, { anotherPort: true })).toEqual({ kind: 'started' });
  const given = Number(await until(() => read('port')));
  expect(new Set([port, given, core.worktrees.at(other).port]).size).toBe(3);
  expect((await core.store.tables.worktrees.all()).find((each) => each.path === path).port).toBe(given);
});

test(
  "in the sandbox, a monorepo's set-up writes its top and no more, asks for hosts, and Run is served",
  { tags: ['slow'] },
  async () => {
    const service = await loopbackServer();
    const serve =
      "require('http').createServer((_, reply) => reply.end(process.env.GATEHOUSE_SANDBOX)).listen(process.env.PORT)";
    const { machine, core, id, path, session, prompts, released, read } = await taskWith(
      () => ({ setup: `touch ~/escaped; curl -s ${service.url} > fetched` }),
      { files: { 'web/serve.js': serve }, subfolder: 'web', sandbox: true },
    );
    await core.repoCommands.save(join(machine.code, 'shop/web'), 'run', 'node serve.js');
    await core.setUps.run(id);
    expect((await session.answer(ALLOW)).call.action).toMatchObject({ kind: 'network', port: service.port });
    await released();
    expect([read('fetched'), existsSync(join(machine.home, 'escaped'))]).toEqual(['hello', false]);
    expect(await prompts()).toEqual(['Round the totals']);

    const { port } = core.worktrees.at(path);
    // The second takes the place of the first, and its port.
    for (let round = 0; round < 2; round++) {
      expect(await core.commandTabs.run(id)).toEqual({ kind: 'started' });
      await until(() => session.current().ports?.[0].host === port);
      expect(await (await fetch(`http://127.0.0.1:${port}`, { headers: { connection: 'close' } })).text()).toBe('1');
    }
    core.terminals.fromView({ kind: 'input', id: core.terminals.panels()[0].selectedId, data: '\x03' });
    await until(() => core.terminals.commands().length === 0 && !session.current().ports);
    await session.stop();
    await expect(core.commandTabs.run(id)).rejects.toThrow('was to run in the sandbox');
  },
);
