// What no restart can cure fails once, with the CLI's own reason.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { realCli, writeFiles } from '../support/machine.ts';

function garble(folder: string) {
  for (const name of readdirSync(folder, { recursive: true }))
    if (name.endsWith('.jsonl')) writeFileSync(join(folder, name), 'not JSON\n');
}

/** A stopped session that has had a turn. `resumed` resumes it, and returns how that ended. */
async function stoppedSession(cli) {
  const world = await agentSession(cli);
  const { session, core } = world;
  await session.turn('Remember marmalade');
  async function resumed() {
    await session.stop();
    core.pushes.length = 0;
    await session.resume();
    await core.supervisor.whenReady(session.id);
    expect(core.pushes.filter((push) => push.session?.state === 'restarting')).toEqual([]);
    const { state, problem } = session.current();
    return `${state}: ${problem?.message} ${problem?.hint} ${problem?.detail}`;
  }
  await session.stop();
  return { ...world, resumed, home: (path: string) => join(world.machine.home, path) };
}

test('Codex: an archived thread, a damaged one, a deleted one and a broken config', async () => {
  const { core, machine, model, session, resumed, home } = await stoppedSession(CLIS.codex);
  const { sessionId } = JSON.parse(await core.store.tables.sessions.resumeToken(session.id));
  const codex = (command: string) =>
    execFileSync(realCli('codex'), [command, sessionId], { env: machine.env, cwd: machine.home, stdio: 'pipe' });
  codex('archive');
  expect(await resumed()).toMatch(
    `failed: This conversation has been archived in Codex. Run \`codex unarchive ${sessionId}\``,
  );
  codex('unarchive');
  expect(await resumed()).toMatch(/^idle/);
  await session.turn();
  expect(JSON.stringify(model.requests.at(-1))).toContain('marmalade');

  await session.stop();
  garble(home('.codex/sessions'));
  expect(await resumed()).toMatch(/^failed: Codex could not start a session.*failed to read/);
  rmSync(home('.codex/sessions'), { recursive: true });
  expect(await resumed()).toMatch(/^idle/);
  expect((await session.items('notice')).at(-1).message).toMatch(/without its memory/);
  writeFiles(machine.home, { '.codex/config.toml': 'model = = =' });
  expect(await resumed()).toMatch(/^failed: Codex could not start a session.*config\.toml/s);
  writeFiles(machine.home, { '.codex/config.toml': '[features]\nplugins = false\n[analytics]\nenabled = false' });
  expect(await resumed()).toMatch(/^failed: Codex is not signed in/);
});

test('Claude Code: a deleted conversation, and a broken config', async () => {
  const { machine, session, resumed, home } = await stoppedSession(CLIS.claude);
  rmSync(home('.claude/projects'), { recursive: true });
  expect(await resumed()).toMatch(/^idle/);
  expect(await session.items('notice')).toMatchObject([{ message: expect.stringMatching(/without its memory/) }]);
  await session.stop();
  writeFiles(machine.home, { '.claude.json': '{{{' });
  expect(await resumed()).toMatch(/^failed: Claude Code could not start a session.*\.claude\.json is corrupted/s);
  expect([(await session.items('notice')).length, (await session.items('turn')).length]).toEqual([2, 1]);
});

test('Copilot: a damaged conversation, and a missing setting', async () => {
  const { core, resumed, home } = await stoppedSession(CLIS.copilot);
  garble(home('.copilot/session-state'));
  expect(await resumed()).toMatch(/^failed: Copilot could not start a session.*corrupted/);
  await core.settings.change(['agents', 'copilot', 'env'], { COPILOT_PROVIDER_BASE_URL: '' });
  await expect(resumed()).rejects.toMatchObject({ problem: { detail: expect.stringMatching(/offline/i) } });
});

test('ACP: a flag that the CLI does not know', async () => {
  const settings = { acpAgents: { 'copilot-acp': { command: 'copilot', args: ['--acp', '--no-such-flag'] } } };
  const { machine, repo } = await agentMachine(CLIS.copilotOverAcp, { settings });
  await expect((await startCore(machine)).launch(repo)).rejects.toMatchObject({
    problem: { message: expect.stringMatching(/could not start/), detail: expect.stringContaining('--no-such-flag') },
  });
});

/** An ACP agent that does what the file `fault` in its folder says. */
async function standIn() {
  const machine = testMachine();
  machine.script(
    'agent',
    `const fs = require('fs');
    const fault = fs.existsSync('fault') ? fs.readFileSync('fault', 'utf8') : '';
    if (fault.startsWith('process.')) eval(fault);
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const result = { protocolVersion: 1, agentCapabilities: { loadSession: true }, sessionId: 's', stopReason: 'end_turn' };
      const reply = fault && method !== 'initialize' ? { error: { code: -32602, message: fault } } : { result };
      console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });`,
  );
  machine.settings({ defaultAgent: 'agent', acpAgents: { agent: { command: 'agent', args: [] } } });
  const [repo, core] = [machine.repo('app'), await startCore(machine)];
  const session = await core.launch(repo);
  await session.turn();
  async function resumeWith(fault: string) {
    await session.stop();
    writeFiles(repo, { fault });
    await session.resume();
    await until(() => session.current().state !== 'starting');
    return session.current().state;
  }
  return { session, resumeWith };
}

test('an exit before the agent is ready is permanent, unless a signal caused it', async () => {
  const { resumeWith } = await standIn();
  const states = [];
  for (const how of ['exit(0)', 'exit(2)', 'exit(137)', 'kill(process.pid, "SIGKILL")'])
    states.push(await resumeWith(`process.${how}`));
  expect(states).toEqual(['failed', 'failed', 'restarting', 'restarting']);
});

test('an error that stops any session from opening does not cost the conversation', async () => {
  const { session, resumeWith } = await standIn();
  expect([await resumeWith('Unknown provider'), await resumeWith('')]).toEqual(['failed', 'idle']);
  expect(await session.items('notice')).toMatchObject([{ level: 'error', detail: 'Unknown provider' }]);
});
