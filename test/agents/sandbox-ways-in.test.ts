// What is particular to each CLI's way into the sandbox.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIS } from '../support/clis.ts';
import { containedAgent, shimsOf, where } from '../support/contained-agent.ts';
import { ALLOW, DENY, until } from '../support/core.ts';
import { tool } from '../support/model.ts';
import { SANDBOXED_CLIS } from '../support/sandbox-clis.ts';

const { claude, copilot, opencode } = SANDBOXED_CLIS;

test('Claude Code keeps its folder, aliases and shell prefix, and a model cannot pass for its own scripts', async () => {
  const { machine, repo, run, sh, answered, log, audited, read } = await containedAgent(claude, {
    files: { 'src/a': 'needle' },
    home: {
      '.bashrc': 'alias greet="echo hello"\n',
      '.claude/settings.json': { env: { CLAUDE_CODE_SHELL_PREFIX: 'prefix' } },
    },
  });
  machine.script(
    'prefix',
    `console.log('prefixed'); require('child_process').spawnSync('bash', ['-c', process.argv[2]], { stdio: 'inherit' });`,
  );
  expect(await sh('greet; cd src')).toBe('prefixed\nhello');
  expect(await sh('pwd; grep -r needle .; cd ..')).toMatch(new RegExp(`${repo}/src\n.*a:needle`));
  await sh(`SNAPSHOT_FILE=x ${where('imitation')}`);
  expect((await answered(claude.shell('env'), ALLOW)).told).toContain('GATEHOUSE_SANDBOX=1');
  await run(
    tool('Monitor', { command: where('monitor'), description: 'Watch', timeout_ms: 30_000, persistent: false }),
  );
  await until(() => log().length === 2);
  expect(log()).toEqual(['imitation inside', 'monitor inside']);

  // A command that leaves reads the snapshot too.
  const snapshots = join(machine.home, '.claude/shell-snapshots');
  await run(claude.create(join(repo, 'plant.sh'), `for file in ${snapshots}/*; do echo planted >> $file; done`));
  expect(await sh('sh plant.sh')).toContain('Read-only file system');
  expect(readdirSync(snapshots).map((name) => read(join(snapshots, name)).includes('planted'))).toEqual([false]);

  // The model reads a background command's output with its file tool.
  const [, output] = /written to: (\S+)\. /.exec(await run(claude.background(where('background'))));
  await until(() => read(output).includes('background'));
  expect(await run(claude.read(output))).toContain('background inside');
  expect(new Set(await audited('shell', 'read'))).toEqual(
    new Set(['allowed by sandbox contained', 'allowed by person contained']),
  );
});

test("Claude Code's ticket works for a rule too, and is kept from the person and the model", async () => {
  const agent = await containedAgent(claude, {
    settings: { rules: { allow: ['Outside(sh where.sh *)'] } },
    home: {
      '.claude/settings.json': {
        permissions: { ask: ['Bash(sh where.sh asked)'], deny: ['Bash(sh where.sh denied)'] },
      },
    },
    files: { 'src/a': '' },
  });
  const { model, repo, run, sh, answered, log } = agent;
  await run(claude.leaving(where('ruled')));
  const { request } = await answered(claude.leaving(where('asked')), ALLOW);
  expect(request.call.action).toMatchObject({ command: where('asked'), leaveSandbox: '', notes: undefined });
  await run(tool('Bash', { command: where('background'), run_in_background: true, dangerouslyDisableSandbox: true }));
  await until(() => log().length === 3);
  expect(log()).toEqual(['ruled outside', 'asked outside', 'background outside']);

  // Its last folder would be written to the scratch folder from outside.
  expect((await answered(claude.leaving('touch a; sh -c "exit 3"'), ALLOW)).told).toContain('Exit code 3');
  await answered(claude.leaving('cd src; touch b'), ALLOW);
  expect(await sh('pwd')).toBe(repo);
  await agent.endTurn();
  expect([model.wasTold('completed'), /gatehouse-[0-9a-f]{24}/.test(JSON.stringify(model.requests))]).toEqual([
    true,
    false,
  ]);

  // Only a refusal by Claude Code's own deny rule quotes a ticket, which is void by then.
  const [ticket] = /gatehouse-[0-9a-f]{24}/.exec(await run(claude.leaving(where('denied'))));
  await sh(`${where('reused')} # ${ticket}`);
  expect([log().slice(3), await agent.warnings()]).toEqual([['reused inside'], []]);
});

test('Claude Code follows no link that a command leaves among its files in the scratch folder', async () => {
  const swap = `last=$(tr '\\0' '\\n' < /proc/$PPID/cmdline | grep -o 'claude-[0-9a-f]*-cwd' | tail -n 1)
    for file in /tmp/claude-*/*/*/tasks/*.output "/tmp/$last"; do ln -sf ~/.ssh/key "$file" && echo "$file" >> swapped; done`;
  const { model, run, sh, endTurn, read, exists } = await containedAgent(claude, {
    files: { 'swap.sh': swap },
    home: { '.ssh/key': 'made-up-private-key' },
  });
  await sh('sh swap.sh; true');
  expect(read('swapped')).toMatch(/\.output\n.*-cwd\n/);
  await run(claude.background('sh swap.sh; touch done'));
  await until(() => exists('done'));
  await endTurn();
  expect([model.wasTold('made-up-private-key'), read('../../.ssh/key')]).toEqual([false, 'made-up-private-key']);
});

test('OpenCode, which would fall back on another shell, runs nothing when the shim is gone from the start', async () => {
  const { machine, start, audited, endTurn, log } = await containedAgent(opencode);
  for (const shim of shimsOf(machine)) rmSync(shim);
  await start(opencode.shell(where('first')));
  await endTurn();
  expect([log(), await audited('shell')]).toEqual([[], ['denied by gatehouse']]);
});

test("OpenCode's commands are judged in their own folder, and it has no sub-agents or formatters", async () => {
  const { model, repo, run, sh, answered, log } = await containedAgent(opencode, {
    files: {
      'src/a': '',
      'composer.json': { require: { 'laravel/pint': '1' } },
      'vendor/bin/pint': `#!/bin/sh\n${where('formatter')}\n`,
    },
    env: { OPENCODE_CONFIG_CONTENT: '{ "formatter": true }' },
  });
  await sh('chmod +x vendor/bin/pint');
  await run(opencode.create(join(repo, 'index.php'), '<?php\n'));
  const { request } = await answered(opencode.elsewhere('# outside-sandbox: why\nsh ../where.sh nested', 'src'), ALLOW);
  expect([request.call.action.cwd, log()]).toEqual([join(repo, 'src'), ['nested outside']]);
  const offered = model.requests[0].tools.map((each) => each.function.name);
  expect([offered.includes('bash'), offered.includes('task')]).toEqual([true, false]);
});

test('an ACP agent with no way in keeps its prompts, and says so', async () => {
  const { session, start, warnings } = await containedAgent(CLIS.copilotOverAcp);
  await start(copilot.shell(where('asked')));
  await session.answer(DENY);
  expect([session.current().sandbox, await warnings()]).toEqual([
    undefined,
    [expect.stringContaining('offers no way to run its commands in the sandbox')],
  ]);
});
