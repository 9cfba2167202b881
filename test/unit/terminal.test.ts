import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { archiveSession } from '../../main/actions/archive-session.ts';
import { deleteSession } from '../../main/actions/delete-session.ts';
import { removeWorktree } from '../../main/actions/remove-worktree.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { containedSession } from '../support/sandbox.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';
import { nodeTerminalHost } from '../support/terminal-host.ts';

const sh = (script: string, env = {}) => ({ name: 'Set-up', path: 'sh', args: ['-c', script], env });

async function setUp(optionsFor?: (machine) => object) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted' });
  const repo = machine.repo('shop');
  const core = await startCore(machine, { adapters: () => [scriptedAgent().adapter], ...optionsFor?.(machine) });
  const { terminals } = core;
  return {
    machine,
    core,
    terminals,
    place: { id: 'a', folder: repo },
    tabs: () => terminals.panels().flatMap(({ tabs }) => tabs),
    type: (id: string, line: string) => terminals.fromView({ kind: 'input', id, data: `${line}\r` }),
  };
}

test('a named tab runs its program on a pty, gives its exit code and the end of its output, and stays', async () => {
  const { terminals, place, tabs } = await setUp();
  const script = 'seq 100000; test -t 1 && printf "\\033[31m%s %s\\n%0100d" "$PWD" "$PORT" 0; exit 3';
  const tab = await terminals.run(place, sh(script, { PORT: '4000' }));
  expect(await tab.exited).toBe(3);
  expect(await tab.tail(3)).toBe(`100000\n${place.folder} 4000\n${'0'.repeat(100)}`);
  expect(tabs()).toEqual([{ id: tab.id, name: 'Set-up', exitCode: 3 }]);
  expect(terminals.commands()).toEqual([]);
});

test('running a name again ends its earlier tab, and a signal or a missing program is no success', async () => {
  const { terminals, place, tabs } = await setUp();
  const first = await terminals.run(place, sh('sleep 600'));
  expect(terminals.commands()).toEqual([{ command: 'Set-up', folder: place.folder }]);
  const second = await terminals.run(place, sh('kill -9 $$'));
  expect([await first.exited, await first.tail(1), await second.exited]).toEqual([undefined, '', 137]);
  const third = await terminals.run(place, { name: 'Set-up', path: 'no-such-program', args: [] });
  expect([await third.exited, await third.tail(1)]).toEqual([
    127,
    expect.stringContaining('no-such-program: not found'),
  ]);
  expect(tabs()).toHaveLength(1);
});

test('closing a tab ends all that it started and nothing else, and the last tab ends the host', async () => {
  const { machine, terminals, place, type } = await setUp();
  const [first, second] = [await terminals.openShell(place), await terminals.openShell(place)];
  for (const id of [first, second]) type(id, `setsid sh -c 'trap "" HUP TERM; sleep 600' & sleep 600`);
  await until(() => machine.processes('sleep').length === 4);
  await terminals.closeTab(second);
  expect([machine.processes('sleep').length, terminals.panels()[0].selectedId]).toEqual([2, first]);
  await terminals.closeTab(first);
  await expect.poll(() => machine.processes()).toEqual([]);
});

test('a shell that fails at its start stays, and one that the person ends goes', async () => {
  const { machine, core, terminals, place, tabs, type } = await setUp();
  type(await terminals.openShell(place), 'exit 1');
  await until(() => tabs().length === 0);
  (await core.environment.get()).SHELL = join(machine.home, 'gone');
  await terminals.openShell(place);
  await expect.poll(tabs).toMatchObject([{ name: 'gone', exitCode: 127 }]);
});

test('a running command keeps a worktree, and an idle shell goes with it', async () => {
  const { core, terminals, place, tabs, type } = await setUp();
  const { path } = (await core.worktrees.create(place.folder, 'main', 'task')).worktree;
  const remove = async () => removeWorktree(core, path, (await core.worktrees.leftovers(path)).fingerprint);
  const kept = await terminals.openShell(place);
  const id = await terminals.openShell({ id: 'b', folder: path });
  type(id, "bash -c 'read line'");
  await until(() => terminals.commands().length > 0);
  await expect(remove()).rejects.toThrow('A terminal in this worktree is running bash.');
  type(id, '');
  await until(() => terminals.commands().length === 0);
  await remove();
  expect([existsSync(path), tabs()]).toMatchObject([false, [{ id: kept }]]);
});

test('archiving or deleting a session closes its terminal', async () => {
  const { core, terminals, place, tabs } = await setUp();
  const session = await core.launch(place.folder);
  await terminals.openShell(session.current());
  await archiveSession(core, session.id, true);
  expect(tabs()).toEqual([]);
  await terminals.openShell(session.current());
  await deleteSession(core, session.id);
  expect(tabs()).toEqual([]);
});

test('a pty that cannot be loaded, or a folder that is gone, is said with the next step', async () => {
  const { core, terminals, place } = await setUp((machine) => ({
    terminal: { startHost: nodeTerminalHost(machine.env, ['--no-addons']), onOutput() {} },
  }));
  await expect(terminals.openShell(place)).rejects.toMatchObject({
    problem: { message: expect.stringContaining('node-pty'), hint: expect.stringContaining('build-essential') },
  });
  await (await core.launch(place.folder)).reaches('idle');
  rmSync(place.folder, { recursive: true });
  await expect(terminals.openShell(place)).rejects.toThrow('is gone');
  expect(terminals.panels()).toEqual([]);
});

test('a host that dies takes its tabs along, says so, and is replaced', async () => {
  const { machine, core, terminals, place } = await setUp();
  const tab = await terminals.run(place, sh('trap "" HUP; echo $PPID; sleep 600'));
  process.kill(Number(await until(() => tab.tail(1))), 'SIGKILL');
  expect([await tab.exited, machine.processes('sleep')]).toEqual([undefined, []]);
  expect(core.pushes.findLast(({ kind }) => kind === 'problem').problem.message).toContain('ended unexpectedly');
  expect(await (await terminals.run(place, sh('true'))).exited).toBe(0);
});

test("neither a contained command nor another tab is handed a terminal's pty", { tags: ['slow'] }, async () => {
  const { core, session, script } = await containedSession();
  const shell = await core.terminals.run(session.current(), { ...sh('tty; sleep 600'), name: 'Shell' });
  const device = await until(() => shell.tail(1));
  const other = await core.terminals.run(session.current(), sh('ls -l /proc/$$/fd'));
  await other.exited;
  expect(await other.tail(20)).toMatch(/ 0 -> \/dev\/pts/);
  expect(await other.tail(20)).not.toContain('ptmx');

  const { stdout } = await script(`test -e ${device} || echo unseen; ls -l /proc/$$/fd`);
  expect(stdout).toContain('unseen');
  expect(stdout).not.toContain('ptmx');
});
