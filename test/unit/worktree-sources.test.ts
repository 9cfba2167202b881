import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openFolderIn } from '../../main/actions/open-in.ts';
import { branchNameFor } from '../../renderer/task/branch-name.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { commitAll, shellScript } from '../support/git.ts';
import { startGitHub } from '../support/github.ts';
import { writeFiles } from '../support/machine.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';

async function shop({ files = {}, settings = {} } = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted', ...settings });
  const repo = machine.repo('shop', files);
  const adapter = { ...scriptedAgent().adapter, startupCode };
  const core = await startCore(machine, { adapters: () => [adapter] });
  const git = (folder: string, ...args: string[]) => machine.git(folder, ...args).trim();
  const remove = async (path: string) =>
    core.worktrees.remove(path, (await core.worktrees.leftovers(path)).fingerprint);
  return { machine, repo, core, git, remove };
}

async function startupCode(folder: string) {
  const file = join(folder, 'hooks.json');
  return existsSync(file) ? [{ file: 'hooks.json', label: 'Hooks', content: readFileSync(file, 'utf8') }] : [];
}

async function onGitHub(options = {}) {
  const world = await shop(options);
  const github = await startGitHub(world.machine, world.repo);
  onTestFinished(() => github.close());
  return { ...world, github };
}

test.each([
  ['Please fix the rounding of cart totals. It is wrong.', [], 'fix-rounding-cart-totals'],
  ["Don't crash on https://example.com/issues/42", [], 'dont-crash-42'],
  ['Fix it', ['fix/login', 'Fix-2'], 'fix-3'],
  ['修复 购物车', [], '修复-购物车'],
  ['--- !!!', ['task'], 'task-2'],
  ['x'.repeat(50), [], 'x'.repeat(40)],
])('the task "%s" names its branch', (task, taken, name) => {
  expect(branchNameFor(task, taken)).toBe(name);
});

describe('a new worktree', () => {
  test('starts from the fetched base, or offline from the local one, and leaves no branch behind', async () => {
    const { core, repo, github, git, remove } = await onGitHub();
    github.push('main', { 'theirs.txt': 'new' });
    github.setOffline(true);
    await expect(core.sources.newBranch(repo, 'main', 'fix', true)).rejects.toMatchObject({
      problem: { message: 'main could not be fetched from origin.', unfetched: true },
    });
    const local = await core.sources.newBranch(repo, 'main', 'fix', false);
    expect(existsSync(join(local.worktree.path, 'theirs.txt'))).toBe(false);

    github.setOffline(false);
    const { worktree, warnings } = await core.sources.newBranch(repo, 'main', 'fresh', true);
    expect([existsSync(join(worktree.path, 'theirs.txt')), warnings]).toEqual([true, []]);
    expect((await core.worktrees.leftovers(worktree.path)).unmerged).toEqual([]);
    await remove(worktree.path);
    expect(git(repo, 'branch', '--list', 'fresh')).toBe('');
  });

  test('has the unpushed commits of its base, or says that it lacks them', async () => {
    const { core, machine, repo, github } = await onGitHub();
    commitAll(machine, repo, { 'mine.txt': 'unpushed' });
    const ahead = await core.sources.newBranch(repo, 'main', 'one', true);
    expect([existsSync(join(ahead.worktree.path, 'mine.txt')), ahead.warnings]).toEqual([true, []]);
    github.push('main', { 'theirs.txt': 'new' });
    expect((await core.sources.newBranch(repo, 'main', 'two', true)).warnings).toMatchObject([
      { message: expect.stringContaining('lacks some commits of your main') },
    ]);
  });
});

test("an existing branch is checked out, from a remote too, and the person's own is never deleted", async () => {
  const { core, repo, github, git, remove } = await onGitHub();
  const checkOut = (name: string, remote?: string) => core.sources.existingBranch(repo, { name, remote }, true);
  git(repo, 'branch', 'mine');
  github.push('theirs', { 'a.txt': 'first' });
  await core.sources.fetchBranches(repo);
  expect((await core.sources.options(repo)).branches).toContainEqual({ name: 'theirs', remote: 'origin' });
  github.push('theirs', { 'a.txt': 'latest' });
  const { path } = (await checkOut('theirs', 'origin')).worktree;
  expect(readFileSync(join(path, 'a.txt'), 'utf8')).toBe('latest');
  expect(git(path, 'rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/theirs');
  expect([(await checkOut('theirs')).worktree.path, (await checkOut('main')).worktree]).toEqual([path, undefined]);
  await remove((await checkOut('mine')).worktree.path);
  expect(git(repo, 'branch', '--list', 'mine')).toBe('mine');
  await expect(checkOut('nope')).rejects.toThrow('no branch nope');
});

test("someone else's pull request is checked out from its fork, gets no secrets, and is trusted anew", async () => {
  const { core, machine, repo, github } = await onGitHub({
    files: { 'hooks.json': '{}', '.gitignore': '.env\n' },
    settings: { worktreeFiles: { '~/code/shop': ['.env'] }, repoCommands: { '~/code/shop': { setup: 'true' } } },
  });
  writeFiles(repo, { '.env': 'KEY=1' });
  await core.launch(repo);
  github.openPull({ branch: 'main', files: { 'fork.txt': 'theirs' }, fork: true });
  github.openPull({ branch: 'own', files: { 'own.txt': 'mine' }, author: 'me' });
  expect(await core.worktreePulls.open(repo)).toMatchObject([{ number: 2 }, { author: 'sam', fromFork: true }]);

  const { worktree, warnings } = await core.worktreePulls.checkOut(repo, 1);
  const has = (name: string) => existsSync(join(worktree.path, name));
  expect([worktree.branch, has('fork.txt'), has('.env'), warnings.length]).toEqual(['pr-1-main', true, false, 1]);
  expect(await core.tryLaunch(repo, { worktree: worktree.path })).toMatchObject({ kind: 'untrusted', author: 'sam' });
  const { id } = await core.launch(repo, { worktree: worktree.path });
  expect(await core.setUps.run(id)).toMatchObject({ kind: 'command', author: 'sam' });

  const own = (await core.worktreePulls.checkOut(repo, 2)).worktree;
  expect(machine.git(own.path, 'rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/own\n');
  expect(await core.tryLaunch(repo, { worktree: own.path })).toMatchObject({ kind: 'started' });
  await expect(core.worktreePulls.checkOut(repo, 9)).rejects.toThrow('#9 could not be read');
});

test("the person's own worktrees are listed under their repository, and followed", async () => {
  const { core, machine, repo, git, remove } = await shop();
  const [beside, away, unrelated] = [
    join(machine.code, 'shop-fix'),
    join(machine.root, 'away'),
    machine.repo('x', {}, machine.root),
  ];
  git(repo, 'worktree', 'add', '-q', '-b', 'fix', beside);
  git(repo, 'worktree', 'add', '-q', '--detach', away);
  writeFiles(repo, { '.git/worktrees/stale/gitdir': join(unrelated, '.git') });
  await core.repos.rescan();
  core.repos.refresh([repo]);
  await until(() => core.worktrees.all().length === 2);
  expect(core.repos.all().map(({ path }) => path)).toEqual([repo]);
  const session = await core.launch(repo, { worktree: away });
  expect(session.current()).toMatchObject({ repoPath: repo, folder: away });
  await session.stop();
  await remove(away);

  git(beside, 'switch', '-qc', 'renamed');
  await core.worktrees.discover(repo);
  expect(core.worktrees.all()).toMatchObject([{ path: beside, branch: 'renamed', base: 'main', found: true }]);
  git(repo, 'worktree', 'remove', beside);
  await core.worktrees.discover(repo);
  expect(core.worktrees.all()).toEqual([]);
});

test('a .bare layout is one repository with its checkouts', async () => {
  const { core, machine, git } = await shop();
  const top = join(machine.code, 'blog');
  git(machine.root, 'clone', '-q', '--bare', machine.repo('origin', {}, machine.root), join(top, '.bare'));
  writeFiles(top, { '.git': 'gitdir: ./.bare\n' });
  git(top, 'worktree', 'add', '-q', 'main', 'main');
  git(top, 'worktree', 'add', '-q', '-b', 'draft', 'draft');
  await core.repos.rescan();
  const main = join(top, 'main');
  expect(core.repos.all().filter(({ path }) => path.startsWith(top))).toMatchObject([{ path: main, name: 'blog' }]);
  expect(await core.repos.add(top)).toBe(main);
  await core.worktrees.discover(main);
  expect((await core.sources.newBranch(main, 'main', 'post', true)).warnings).toEqual([]);
  expect(core.worktrees.all().map(({ branch }) => branch)).toEqual(['draft', 'post']);
});

test("a sub-folder can be the working folder, and the repository's rules, trust and paths still hold", async () => {
  const { core, machine, repo } = await shop({
    files: { 'apps/web/package.json': {}, 'apps/web/gen/a.js': '', 'hooks.json': '{}' },
    settings: { rules: { deny: ['Read(apps/web/gen/**)'] }, editor: 'edit' },
  });
  expect((await core.sources.options(repo)).projects).toEqual(['apps/web']);
  const { path: worktree } = (await core.worktrees.create(repo, 'main', 'web')).worktree;
  for (const subfolder of ['..', 'nope', '.git'])
    await expect(core.tryLaunch(repo, { subfolder })).rejects.toThrow('has no folder');
  expect(await core.tryLaunch(repo, { worktree, subfolder: 'apps/web' })).toMatchObject({ kind: 'untrusted' });
  const session = (await core.launch(repo, { worktree, subfolder: 'apps/web' })).current();
  const file = join(worktree, 'apps/web/gen/a.js');
  expect(session.folder).toBe(join(worktree, 'apps/web'));
  expect(await core.policy.judge({ kind: 'read', paths: [file] }, session)).toMatchObject({ outcome: 'denied' });
  expect(await core.tryLaunch(repo, { worktree })).toMatchObject({ kind: 'busy' });
  await expect(core.worktrees.remove(worktree, '')).rejects.toThrow('A session is running');

  writeFiles(session.folder, { 'gen/a.js': 'changed' });
  const [{ path }] = (await core.reviews.changes(session)).files;
  const opened = join(machine.root, 'opened');
  shellScript(join(machine.bin, 'edit'), `echo "$@" > ${opened}.new; mv ${opened}.new ${opened}`);
  await openFolderIn(core, undefined, { opener: 'editor', folder: session.folder, file: path });
  await until(() => existsSync(opened));
  expect(readFileSync(opened, 'utf8')).toContain(file);
});
