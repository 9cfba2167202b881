import { existsSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCore, testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

test('a scan finds repositories four folders deep, and skips dependencies, nested ones and links', async () => {
  const machine = testMachine();
  for (const name of ['top', 'a/b/c/deep', 'a/b/c/d/too-deep', 'node_modules/dependency', 'top/nested', 'ünï code'])
    machine.repo(name);
  symlinkSync(machine.code, join(machine.code, 'loop'));
  const core = await startCore(machine);
  await core.repos.rescan();
  expect(
    core.repos
      .all()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['deep', 'top', 'ünï code']);

  await core.close();
  expect((await startCore(machine)).repos.all()).toHaveLength(3);
});

test('adding a subfolder adds its repository, and a file or a typo is refused by name', async () => {
  const machine = testMachine();
  const repo = machine.repo('app', { 'src/a.ts': '' }, machine.home);
  const { repos } = await startCore(machine);
  expect(await repos.add(join(repo, 'src'))).toBe(repo);
  await expect(repos.add(join(repo, 'README.md'))).rejects.toThrow(/is a file/);
  await expect(repos.add(join(repo, 'scr'))).rejects.toThrow(/scr does not exist/);
});

test('reading the status runs nothing that the repository configures', async () => {
  const machine = testMachine();
  const repo = machine.repo('app', { '.gitattributes': '* filter=a=b' });
  const ran = join(machine.root, 'ran');
  for (const key of ['core.fsmonitor', 'filter.a=b.clean']) machine.git(repo, 'config', key, `touch ${ran}; cat`);
  writeFiles(repo, { 'README.md': '# APP\n' });
  utimesSync(join(repo, 'README.md'), 1, 1);
  expect(await (await startCore(machine)).git.status(repo)).toEqual({ kind: 'git', branch: 'main', changedFiles: 1 });
  expect(existsSync(ran)).toBe(false);
  machine.git(repo, 'status');
  expect(existsSync(ran)).toBe(true);
});

test('quitting with a session in a listed repository finishes', async () => {
  const machine = testMachine();
  const repo = machine.repo('app');
  const core = await startCore(machine);
  await core.repos.rescan();
  const session = await core.launch(repo, { agentId: 'demo' });
  await core.close();
  expect(session.current().state).toBe('stopped');
});
