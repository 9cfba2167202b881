import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemSpawner } from '../../main/process/spawner.ts';
import { agentMachine } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { startCore, until } from '../support/core.ts';
import { isAlive, realCli } from '../support/machine.ts';
import { storeProofs } from '../support/proofs.ts';

const { claude, codex, copilot, opencode } = CLIS;
const SANDBOXED = { sandbox: { enabled: true } };

/** A core that is given no proof. `trials` has the CLI of each trial, as it was started. */
async function watchedCore(machine) {
  const trials = [];
  async function start(options) {
    const agent = await systemSpawner.start(options);
    if (options.env.HOME !== machine.home && options.args[0] !== 'exec-server')
      trials.push({ ...options, pid: agent.child.pid });
    return agent;
  }
  const core = await startCore(machine, { proven: false, spawner: { ...systemSpawner, start } });
  const require = (id: string, folder: string) =>
    core.sandboxAccess.require({ folder, mode: 'ask' }, core.agents.adapter(id));
  return { core, trials, require };
}

/** Puts a script in Claude Code's place. While the file `broken` exists, it hides the shell that Gatehouse names. */
function wrapClaude(machine) {
  const [path, broken] = [join(machine.bin, 'claude'), join(machine.root, 'broken')];
  rmSync(path);
  const script = `#!/bin/bash
if [ -e ${broken} ]; then unset CLAUDE_CODE_SHELL; set -- "\${@//CLAUDE_CODE_SHELL/RENAMED}"; fi
exec ${realCli('claude')} "$@"
`;
  writeFileSync(path, script, { mode: 0o755 });
  return { path, breakIt: () => writeFileSync(broken, '') };
}

test.each([claude, codex, copilot, opencode])(
  "$id passes one shared trial, with nothing of the user's",
  async (cli) => {
    const { machine, model, repo } = await agentMachine(cli, {
      env: { GH_TOKEN: 'of-the-user' },
      settings: {
        agents: { [cli.id]: { env: { OWN_KEY: 'of-the-user' } } },
        acpAgents: { opencode: { command: 'opencode', args: ['acp'], env: { ACP_KEY: 'of-the-user' } } },
      },
    });
    const { core, trials, require } = await watchedCore(machine);
    await Promise.all([require(cli.id, repo), require(cli.id, repo)]);
    expect(trials).toHaveLength(1);
    const [{ env, pid }] = trials;
    expect(JSON.stringify(env)).not.toContain('of-the-user');
    expect([model.requests, existsSync(env.HOME), isAlive(pid)]).toEqual([[], false, false]);

    // The proof that other tests start with must be the one that a trial stores.
    const stored = await core.store.tables.appState.get(`sandbox-proof:${cli.id}`);
    await storeProofs(core.store, machine.bin);
    expect(await core.store.tables.appState.get(`sandbox-proof:${cli.id}`)).toBe(stored);
  },
);

test('a CLI whose way in is broken gets no sandbox, and no unattended launch', async () => {
  const { machine, repo } = await agentMachine(claude, { settings: { ...SANDBOXED, allowUnattended: true } });
  wrapClaude(machine).breakIt();
  const { core } = await watchedCore(machine);
  await expect(core.launch(repo, { mode: 'unattended' })).rejects.toThrow(
    /unattended session needs its sandbox\. Claude Code [\d.]+ did not start a trial command in the sandbox/,
  );
  const session = await core.launch(repo);
  await session.reaches('idle');
  expect(session.current().sandbox).toBeUndefined();
  expect(await session.items('notice')).toMatchObject([
    {
      message: expect.stringContaining('runs without the sandbox'),
      detail: 'The command ran without passing through the sandbox.',
    },
  ]);
});

test('a proof outlasts a restart, but neither an update nor a command that escapes', async () => {
  const { machine, model, repo } = await agentMachine(claude, { settings: SANDBOXED });
  const { path, breakIt } = wrapClaude(machine);
  const first = await watchedCore(machine);
  await first.require('claude', repo);
  await first.core.close();

  const { core, trials, require } = await watchedCore(machine);
  await require('claude', repo);
  expect(trials).toHaveLength(0);
  utimesSync(path, 1, 1);
  await require('claude', repo);
  expect(trials).toHaveLength(1);

  breakIt();
  const session = await core.launch(repo);
  model.replies([claude.shell('touch escaped')]);
  await session.turn();
  await until(() => session.current().sandbox === undefined);
  expect(trials).toHaveLength(1);
  await expect(require('claude', repo)).rejects.toThrow(/did not start a trial command/);
});

test('quitting ends a trial that hangs, and the session keeps its sandbox for next time', async () => {
  const { machine, repo } = await agentMachine(claude, { settings: SANDBOXED });
  const { path } = wrapClaude(machine);
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace('exec', `[ "$HOME" = ${machine.home} ] || exec tail -f /dev/null\nexec`),
  );
  const { core, trials } = await watchedCore(machine);
  const session = await core.launch(repo);
  const { env, pid } = await until(() => trials[0]);
  await core.close();
  expect([existsSync(env.HOME), isAlive(pid), session.current().sandbox]).toEqual([false, false, true]);
});
