/** @module-tag slow */
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isProtected } from '../../main/sandbox/protected-paths.ts';
import { ALLOW, startCore, testMachine, until } from '../support/core.ts';
import { installFolderTools } from '../support/folder-tools.ts';
import { commandsIn } from '../support/sandbox.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';

/** Each sets plain values, adds `bin` to PATH and runs `more.sh`. */
const TOOLS = [
  {
    name: 'direnv',
    allow: 'direnv allow',
    allowAgain: 'direnv allow',
    files: { '.envrc': 'export STAGE=dev\nexport AWS_PROFILE="shop" # ours\nPATH_add bin\nsource more.sh\n' },
    plain: { '.envrc': '# Ours\nexport STAGE=dev\nexport NODE_OPTIONS=--require=./hook.js\n' },
  },
  {
    name: 'mise',
    allow: 'mise trust',
    allowAgain: 'mise trust --untrust && mise trust',
    files: { 'mise.toml': '[env]\nSTAGE = "dev"\nAWS_PROFILE = "shop"\n_.path = ["bin"]\n_.source = "more.sh"\n' },
    plain: { '.config/mise.toml': '[env]\nSTAGE = "dev"\nNODE_OPTIONS = "--require=./hook.js"\n' },
  },
];

async function project(files, settings = {}) {
  const machine = testMachine();
  const asPerson = installFolderTools(machine);
  machine.settings({ defaultAgent: 'scripted', ...settings });
  const repo = machine.repo('shop', { 'bin/hello': '#!/bin/sh\necho hello\n', 'src/a': '', ...files });
  chmodSync(join(repo, 'bin/hello'), 0o755);
  const agent = scriptedAgent();
  const open = () => startCore(machine, { adapters: () => [agent.adapter] });
  return {
    machine,
    repo,
    agent,
    open,
    asPerson: (line) => asPerson(repo, line),
    ran: () => existsSync(join(machine.home, 'ran')),
  };
}

const envIn = async (core, folder?: string) => (await core.agents.environment('scripted', folder)).env;
const problemsOf = (core) => core.pushes.flatMap((push) => (push.kind === 'problem' ? push.problem : []));

describe.skipIf(process.platform === 'win32').each(TOOLS)('$name', ({ files, plain, allow, allowAgain }) => {
  test('runs nothing until the person allows it, and then holds in that folder alone', async () => {
    const { machine, repo, open, asPerson, ran } = await project({ ...files, 'more.sh': 'touch ~/ran; export MORE=1' });
    // With this, mise would trust any file.
    machine.env.CI = 'true';
    const core = await open();
    expect([(await envIn(core, repo)).STAGE, (await envIn(core, repo)).STAGE, ran()]).toEqual([
      undefined,
      undefined,
      false,
    ]);
    expect(problemsOf(core)).toMatchObject([{ hint: expect.stringContaining(allow) }]);

    asPerson(allow);
    const env = await envIn(core, join(repo, 'src'));
    expect([env.STAGE, env.MORE, env.PATH.split(':')[0], env.CI]).toEqual(['dev', '1', join(repo, 'bin'), 'true']);
    expect([(await envIn(core)).STAGE, (await envIn(core, machine.repo('other'))).STAGE]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("reaches a session's commands", async () => {
    const { repo, agent, open, asPerson } = await project({ ...files, 'more.sh': '' });
    asPerson(allow);
    const core = await open();
    const { answered } = commandsIn(core, agent, await core.launch(repo));
    expect((await answered('hello; echo $STAGE', ALLOW)).stdout).toBe('hello\ndev\n');
  });

  describe.runIf(process.platform === 'linux')('with the sandbox', () => {
    const sandbox = { enabled: true };

    test("is loaded inside, and the agent's edits neither run outside nor move the boundary", async () => {
      const { machine, repo, agent, open, asPerson, ran } = await project(
        { ...files, 'more.sh': 'export DB_PASSWORD=made-up' },
        { sandbox },
      );
      mkdirSync(join(machine.home, '.ssh/keys'), { recursive: true });
      asPerson(allow);
      const core = await open();
      const session = await core.launch(repo);
      await session.reaches('idle');
      const { script } = commandsIn(core, agent, session);
      expect((await script('hello; echo $STAGE "$DB_PASSWORD$DIRENV_DIFF"')).stdout).toBe('hello\ndev \n');
      const edit = `touch ${machine.home}/ran; export MORE=1 HOME=/ BASH_ENV=$PWD/more.sh ANTHROPIC_MODEL=other`;
      await script(`echo '${edit}' > more.sh`);
      await session.stop();

      await session.resume();
      await session.reaches('idle');
      expect((await script(`echo $MORE; ls ${machine.home}/.ssh`)).stdout).toBe('1\n');
      let own;
      agent.plays(({ env }) => void (own = env));
      await session.turn();
      expect([own.AWS_PROFILE, own.HOME, own.PATH.includes(repo)]).toEqual(['shop', machine.home, false]);
      expect([own.BASH_ENV, own.ANTHROPIC_MODEL, own.STAGE, ran(), problemsOf(core)]).toEqual([
        undefined,
        undefined,
        undefined,
        false,
        [],
      ]);
      await session.stop();
      await core.close();

      // Nor after a restart, for a session without the sandbox, until the person has allowed it again.
      const later = await open();
      expect([(await envIn(later, repo)).STAGE, ran()]).toEqual([undefined, false]);
      expect(problemsOf(later)).toMatchObject([{ hint: expect.stringContaining(allowAgain) }]);
      asPerson(allowAgain);
      expect([(await envIn(later, repo)).STAGE, ran()]).toEqual(['dev', true]);
    });

    test('a file of plain values needs no second look afterwards', async () => {
      const { repo, open, asPerson } = await project(plain, { sandbox });
      asPerson(allow);
      const core = await open();
      const session = await core.launch(repo);
      await session.reaches('idle');
      await session.stop();
      const { STAGE, NODE_OPTIONS } = await envIn(core, repo);
      expect([STAGE, NODE_OPTIONS, problemsOf(core)]).toEqual(['dev', undefined, []]);
    });
  });
});

test.skipIf(process.platform === 'win32')(
  "an app that is started in a project leaves that project's direnv behind",
  async () => {
    const { machine, open, asPerson } = await project({ '.envrc': 'export STAGE=dev' });
    Object.assign(machine.env, JSON.parse(asPerson('direnv allow && direnv export json')));
    machine.env.PATH += `:${machine.bin}`;
    expect([machine.env.STAGE, (await envIn(await open())).STAGE]).toEqual(['dev', undefined]);
  },
);

test.runIf(process.platform === 'linux').each([false, true])(
  'Stop ends an .envrc that hangs, with the sandbox on: %s',
  async (enabled) => {
    const { machine, repo, open, asPerson } = await project({ '.envrc': 'sleep 600' }, { sandbox: { enabled } });
    asPerson('direnv allow');
    const core = await open();
    const session = await core.launch(repo);
    await until(() => machine.processes('sleep').length > 0);
    await session.stop();
    expect([session.current().state, machine.processes('sleep'), problemsOf(core)]).toEqual(['stopped', [], []]);
  },
);

test("every file that mise reads is protected from contained commands, and a project's own are not", () => {
  const isLocked = (path) => isProtected({ folder: '/app' }, join('/app', path));
  const read = ['mise.toml', '.mise.local.toml', 'a/.tool-versions', '.config/mise/config.toml', 'mise/conf.d/a.toml'];
  expect([...read, 'mise/main.rs', 'promise.toml', 'config.toml'].filter(isLocked)).toEqual(read);
});
