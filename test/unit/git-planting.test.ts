import { cpSync, existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../main/repos/git.ts';
import { tracked } from '../support/checkpoints.ts';
import { testMachine } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

function setUp() {
  const machine = testMachine();
  const repo = machine.repo('app');
  const mark = join(machine.root, 'ran');
  /** Makes git run a program whenever it looks at README.md. */
  function plant(gitFolder: string, workTree: string) {
    writeFiles(gitFolder, { 'info/attributes': '* filter=planted\n' });
    for (const key of ['filter.planted.clean', 'core.fsmonitor'])
      machine.git(machine.root, 'config', '--file', join(gitFolder, 'config'), key, `touch ${mark}; cat`);
    utimesSync(join(workTree, 'README.md'), 1, 1);
  }
  return { machine, repo, plant, git: new Git(async () => machine.env), ran: () => existsSync(mark) };
}

test.each(['.', 'deep/er'])(
  'a stray commondir does not redirect a call in %s, and stops one that runs hooks',
  async (path) => {
    const { machine, repo, plant, git, ran } = setUp();
    writeFiles(repo, { 'deep/er/file': '' });
    const other = join(repo, 'other');
    cpSync(join(repo, '.git'), other, { recursive: true });
    plant(other, repo);
    writeFiles(repo, { '.git/commondir': '../other\n' });
    const folder = join(repo, path);

    expect(await git.value(folder, ['config', 'filter.planted.clean'])).toBeUndefined();
    expect(await git.status(folder)).toMatchObject({ branch: 'main' });
    await expect(git.asUser(folder, ['commit', '-am', 'Work'])).rejects.toThrow(/commondir/);
    expect(ran()).toBe(false);
    machine.git(repo, 'status');
    expect(ran()).toBe(true);
  },
);

test("a linked worktree's commondir cannot send a call to another repository's config", async () => {
  const { machine, repo, plant, git } = setUp();
  const linked = join(machine.code, 'linked');
  machine.git(repo, 'worktree', 'add', '-q', linked);
  const other = join(linked, 'other');
  cpSync(join(repo, '.git'), other, { recursive: true });
  plant(other, linked);
  writeFiles(repo, { '.git/worktrees/linked/commondir': other });
  expect(await git.value(linked, ['config', 'filter.planted.clean'])).toBeUndefined();
  expect(await git.branch(linked)).toBe('linked');
});

test("neither a status poll, a checkpoint nor a review runs what a nested repository's config names", async () => {
  const { machine, repo, plant, git, ran } = setUp();
  const nested = machine.repo('nested', {}, repo);
  machine.git(repo, 'add', 'nested');
  const { core, place, turn } = await tracked({}, () => repo, machine);
  const id = await turn(() => {
    plant(join(nested, '.git'), nested);
    writeFiles(repo, { 'new.txt': 'new' });
  });

  await git.status(repo);
  for (const view of [id, 'uncommitted'])
    expect((await core.reviews.changes(place, view)).files.map(({ path }) => path)).toContain('new.txt');
  expect(ran()).toBe(false);
  machine.git(repo, 'status');
  expect(ran()).toBe(true);
});
