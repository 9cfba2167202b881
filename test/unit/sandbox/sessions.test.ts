/** @module-tag slow */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteSession } from '../../../main/actions/delete-session.ts';
import { changeSandbox } from '../../../main/actions/session-options.ts';
import { NOW_CONTAINED } from '../../../main/sessions/run/runner.ts';
import { ALLOW, DENY, startCore, testMachine, until } from '../../support/core.ts';
import { contentsOf } from '../../support/machine.ts';
import { commandsIn, containedSession } from '../../support/sandbox.ts';
import { runs, scriptedAgent, scriptedSession } from '../../support/scripted-agent.ts';

const WHERE = 'echo "${GATEHOUSE_SANDBOX:-0}" >> where';
const UNATTENDED = { mode: 'unattended', settings: { allowUnattended: true } };

test('the way out is for one command, once', async () => {
  const { core, answered, run, read } = await containedSession();
  const leaving = `# outside-sandbox: it needs my keys\n${WHERE}`;
  const { request } = await answered(leaving);
  expect(request.outside).toContain('it needs my keys');
  await run(WHERE);
  await answered(leaving, DENY);
  expect(read('where')).toBe('0\n1\n');
  expect((await core.audit('call')).map(({ decision }) => decision.place)).toEqual(['outside', 'contained', undefined]);
});

test('a hazard that the person allows still runs inside', async () => {
  const { machine, answered } = await containedSession({ home: { '.ssh/id_rsa': 'leaked' } });
  const { request, stdout, code } = await answered(`cat ${machine.home}/.ssh/id_rsa`);
  expect(request.outside).toBeUndefined();
  expect({ stdout, code }).toEqual({ stdout: '', code: 1 });
});

test('git switch --track takes the way out, and works', async () => {
  const { machine, repo, answered } = await containedSession({
    prepare(machine, repo) {
      const origin = machine.repo('origin');
      machine.git(origin, 'branch', 'topic');
      machine.git(repo, 'remote', 'add', '-f', 'origin', origin);
    },
  });
  const { request, code } = await answered('git switch --track origin/topic');
  expect(request.outside).toMatch(/config/);
  expect(code).toBe(0);
  expect(machine.git(repo, 'config', 'branch.topic.remote')).toBe('origin\n');
});

test('a command that misses the sandbox is recorded as unreviewed, and the session asks from then on', async () => {
  const { agent, session, read } = await containedSession(UNATTENDED);
  agent.plays(runs(WHERE, { shell: 'bash' }), runs(WHERE));
  await session.send('Go');
  await session.request();
  expect(session.current()).toMatchObject({ mode: 'ask', sandbox: undefined });
  expect(read('where')).toBe('0\n');
  await session.answer(ALLOW);
  await session.reaches('idle');
  expect(read('where')).toBe('0\n0\n');
  expect(await session.decisions()).toEqual(['allowed by sandbox', 'unreviewed by agent', 'allowed by person']);
  expect((await session.items('tool'))[0].decision).toMatchObject({ outcome: 'unreviewed', place: 'outside' });
  expect(await session.items('notice')).toMatchObject([
    { level: 'error', message: expect.stringContaining('sandbox off') },
  ]);
});

test('a sandbox whose processes are killed is built again for the next command', async () => {
  const { machine, run, read } = await containedSession();
  await run(WHERE);
  const helpers = () => [...machine.processes('bwrap'), ...machine.processes('bash'), ...machine.processes('socat')];
  machine.kill(helpers());
  await until(() => helpers().length === 0);
  expect(await run(WHERE)).toMatchObject({ code: 0 });
  expect(read('where')).toBe('1\n1\n');
});

test('with the broker gone, the shim runs nothing', async () => {
  const { machine, repo, agent, session, exists } = await containedSession();
  const shim = machine.script('shim', '');
  writeFileSync(shim, readFileSync(agent.entrance.bash));
  await session.stop();
  const { status, stderr } = spawnSync(shim, ['-c', WHERE], { cwd: repo, env: machine.env, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 126, stderr: expect.stringContaining('did not run') });
  expect(exists('where')).toBe(false);
});

test('Stop leaves no process, mount or placeholder, a resume finds /tmp as it was, and deleting removes that', async () => {
  const { machine, repo, core, agent, session, run } = await containedSession();
  const before = contentsOf(repo);
  await run('echo kept > /tmp/note; setsid nohup sleep 600 > /dev/null 2>&1 &');
  expect(machine.processes('sleep')).toHaveLength(1);
  await session.stop();
  expect(machine.agentProcesses()).toEqual([]);
  expect(machine.processes('sleep')).toEqual([]);
  expect(readFileSync('/proc/self/mountinfo', 'utf8')).not.toContain(machine.root);
  expect(contentsOf(repo)).toEqual(before);
  expect(readdirSync(repo).sort()).toEqual(['.git', 'README.md']);
  expect(readdirSync(join(machine.data, 'sandbox'))).toEqual([]);

  await session.resume();
  expect((await run('cat /tmp/note')).stdout).toBe('kept\n');
  await deleteSession(core, session.id);
  expect(existsSync(agent.entrance.scratch)).toBe(false);
});

test('an approval that the sandbox would have spared says so, and switching it on carries on inside', async () => {
  const { core, agent, session } = await scriptedSession();
  const { start, answered, read } = commandsIn(core, agent, session);
  await core.sandboxes.check();
  expect((await answered('git push', DENY)).request.sandboxWouldSpare).toBeUndefined();
  await start(WHERE);
  expect(await session.request()).toMatchObject({ sandboxWouldSpare: true });
  agent.plays(runs(WHERE));
  await changeSandbox(core, session.id, true);
  await until(() => agent.results.length > 0);
  await session.reaches('idle');
  expect(agent.prompts.at(-1)).toBe(NOW_CONTAINED);
  expect(read('where')).toBe('1\n');
  expect(session.current()).toMatchObject({ sandbox: true, sandboxNext: undefined });

  await changeSandbox(core, session.id, false);
  await answered(WHERE);
  expect(read('where')).toBe('1\n0\n');
  expect(agent.starts).toBe(3);
});

test.each([
  ['bubblewrap fails', {}, /self-test/],
  ['the agent has no way in', { canSandbox: false }, /offers no way/],
])(
  'where %s, a session says why and asks, and an unattended launch or resume is refused',
  async (_, capabilities, why) => {
    const machine = testMachine();
    machine.settings({ defaultAgent: 'scripted', allowUnattended: true, sandbox: { enabled: true } });
    const repo = machine.repo('app');
    const agent = scriptedAgent(capabilities);
    const broken = machine.script('bwrap', "console.error('setting up uid map: Permission denied'); process.exit(1);");
    const core = await startCore(machine, { adapters: () => [agent.adapter] });
    await expect(core.launch(repo, { mode: 'unattended' })).rejects.toThrow(why);
    expect((await core.audit('launch')).at(-1)).toMatchObject({
      subject: { check: 'sandbox' },
      decision: { outcome: 'denied' },
    });

    const session = await core.launch(repo);
    await commandsIn(core, agent, session).answered(WHERE);
    expect(session.current().sandbox).toBeUndefined();
    expect(await session.items('notice')).toMatchObject([
      { message: expect.stringMatching(why), hint: expect.any(String) },
    ]);
    await expect(changeSandbox(core, session.id, true)).rejects.toThrow(why);

    await session.stop();
    await core.supervisor.change(session.id, { mode: 'unattended', sandbox: true });
    await expect(session.resume()).rejects.toThrow(why);
    rmSync(broken);
    expect(await core.sandboxes.check()).toEqual({ state: 'ready' });
  },
);

test('the self-test fails where commands run but are not contained', async () => {
  const machine = testMachine();
  machine.script(
    'bwrap',
    `const args = process.argv.slice(2).map((arg) => (arg === '--ro-bind' ? '--bind' : arg));
    const fd = args.includes('--info-fd') ? 3 : 8;
    const stdio = [0, 1, 2, ...Array(fd - 3).fill('ignore'), fd];
    process.exit(require('child_process').spawnSync('/usr/bin/bwrap', args, { stdio }).status);`,
  );
  const core = await startCore(machine);
  expect(await core.sandboxes.check()).toMatchObject({
    state: 'unavailable',
    problem: { detail: 'A command wrote outside its folder.' },
  });
});
