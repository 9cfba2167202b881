import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openIn } from '../../main/repos/open-in.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { commitFiles } from '../support/git.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';

async function withWorktree(settings = {}) {
  const machine = testMachine();
  const repo = machine.repo('app', { '.gitignore': '.env*\ncerts/\n', 'a.txt': 'one\n' });
  writeFiles(repo, { '.env': 'KEY=1', '.env.local': 'L=1', 'certs/dev.pem': 'pem' });
  machine.settings(settings);
  const core = await startCore(machine);
  const made = await core.worktrees.create(repo, 'main', 'fix/it');
  const { path } = made.worktree;
  const git = (folder: string, ...args: string[]) => machine.git(folder, ...args).trim();
  function commit(folder: string, files: object) {
    writeFiles(folder, files);
    git(folder, 'add', '-A');
    git(folder, 'commit', '-qm', `Change ${Object.keys(files)}`);
  }
  const remove = async () => core.worktrees.remove(path, (await core.worktrees.leftovers(path)).fingerprint);
  return { ...made, ...core, core, machine, repo, path, git, commit, remove };
}

describe('a worktree', () => {
  test('gets the listed ignored files, and names what it could not copy', async () => {
    const { path, warnings } = await withWorktree({
      worktreeFiles: { '~/code/app/': ['./.env', ' certs/ ', '', '.env.test', '../app/../x'] },
    });
    expect(Object.keys(contentsOf(path)).sort()).toEqual(['.env', '.gitignore', 'README.md', 'a.txt', 'certs/dev.pem']);
    expect(warnings).toMatchObject([{ message: 'Not copied to the worktree: .env.test, ../app/../x' }]);
  });

  test('starts from the chosen base, runs no hook, and is no part of the protected folder', async () => {
    const { core, machine, repo, git, commit, path } = await withWorktree();
    commit(path, { 'b.txt': 'b' });
    symlinkSync(
      machine.script('trap', `require('fs').writeFileSync('${machine.root}/ran', '')`),
      join(repo, '.git/hooks/post-checkout'),
    );
    const { worktree, warnings } = await core.worktrees.create(repo, 'fix/it', 'fix-it');
    expect(warnings).toMatchObject([{ message: 'The post-checkout hook was not run.' }]);
    expect([
      worktree.path,
      git(worktree.path, 'log', '-1', '--format=%s'),
      existsSync(join(machine.root, 'ran')),
    ]).toEqual([`${path}-2`, 'Change b.txt', false]);
    const session = await core.launch(repo, { agentId: 'demo', worktree: worktree.path });
    expect(session.current()).toMatchObject({ repoPath: repo, folder: worktree.path });
    expect(
      await core.policy.judge(
        { kind: 'shell', command: 'cat b.txt && git status', cwd: worktree.path },
        session.current(),
      ),
    ).toMatchObject({ outcome: 'allowed' });
    await expect(core.worktrees.remove(worktree.path, '')).rejects.toThrow('A session is running');
  });

  test('is refused with the reason', async () => {
    const { core, machine, repo, git } = await withWorktree();
    git(machine.code, 'init', '-q', 'empty');
    const create = (...args) => core.worktrees.create(...args);
    await expect(create(join(machine.code, 'empty'), 'main', 'x')).rejects.toThrow('this repository has none');
    await expect(create(repo, 'nope', 'x')).rejects.toThrow('no branch nope');
    await expect(create(repo, 'main', 'fix/it')).rejects.toThrow('exists already');
    for (const name of ['two words', '--force', '@{-1}'])
      await expect(create(repo, 'main', name)).rejects.toThrow('does not take');
    await expect(core.tryLaunch(repo, { agentId: 'demo', worktree: machine.home })).rejects.toThrow(
      "not one of Gatehouse's worktrees",
    );
    await core.settings.change(['worktreeRoot'], join(machine.data, 'trees'));
    await expect(create(repo, 'main', 'x')).rejects.toThrow('data folder');
  });

  test('lists what removing it would lose, and keeps an unmerged branch', async () => {
    const { worktrees, repo, path, git, commit, remove } = await withWorktree({
      worktreeFiles: { '~/code/app': ['.env'] },
    });
    commit(path, { 'b.txt': 'b' });
    writeFiles(path, { 'a.txt': 'changed' });
    const seen = await worktrees.leftovers(path);
    expect(seen).toMatchObject({
      uncommitted: ['a.txt'],
      ignored: ['.env'],
      unmerged: [expect.stringContaining('Change b.txt')],
    });
    writeFiles(path, { 'late.txt': 'late' });
    await expect(worktrees.remove(path, seen.fingerprint)).rejects.toThrow('changed since you looked');
    await remove();
    expect([existsSync(path), worktrees.all(), git(repo, 'log', '-1', '--format=%s', 'fix/it')]).toEqual([
      false,
      [],
      'Change b.txt',
    ]);
  });

  test('lists what git status does not show', async () => {
    const { worktrees, machine, path, git, commit } = await withWorktree();
    commit(path, { 'skipped.txt': '1', 'assumed.txt': '1', 'same.txt': '1', 'absent.txt': '1', 'lib/x.txt': '1' });
    git(path, 'config', 'status.showUntrackedFiles', 'no');
    git(path, 'update-index', '--skip-worktree', 'skipped.txt', 'same.txt', 'absent.txt');
    git(path, 'update-index', '--assume-unchanged', 'assumed.txt');
    git(path, 'switch', '-q', '--detach');
    commit(path, { 'detached.txt': '1' });
    writeFiles(path, { 'skipped.txt': 'mine', 'assumed.txt': 'mine', 'new/one.txt': '1' });
    rmSync(join(path, 'absent.txt'));
    for (const name of ['clone', 'certs/deep/clone']) machine.repo(name, {}, path);
    git(join(path, 'lib'), 'init', '-q');

    const seen = await worktrees.leftovers(path);
    expect(seen.uncommitted.toSorted()).toEqual([
      'assumed.txt',
      'certs/deep/clone/ (a repository, with its history)',
      'clone/ (a repository, with its history)',
      'lib/ (a repository, with its history)',
      'new/one.txt',
      'skipped.txt',
    ]);
    expect(seen.lost).toEqual([expect.stringContaining('Change detached.txt')]);
    expect(git(path, 'ls-files', '-v', 'skipped.txt')).toBe('S skipped.txt');
    writeFiles(path, { 'new/two.txt': '2' });
    await expect(worktrees.remove(path, seen.fingerprint)).rejects.toThrow('changed since you looked');
  });

  test('that is locked stays', async () => {
    const { repo, path, git, remove } = await withWorktree();
    git(repo, 'worktree', 'lock', '--reason', 'on a USB drive', path);
    await expect(remove()).rejects.toThrow('locked: on a USB drive');
    expect(existsSync(join(path, 'a.txt'))).toBe(true);
  });

  test('that was deleted by hand can still be removed, with its merged branch', async () => {
    const { repo, path, git, remove } = await withWorktree();
    rmSync(path, { recursive: true });
    await remove();
    expect(git(repo, 'branch')).toBe('* main');
  });
});

describe('commit, push and merge', () => {
  test("commits the chosen files alone, through the user's hooks", async () => {
    const { core, machine, repo, path, git } = await withWorktree();
    writeFiles(path, { '*.txt': 'a star', 'staged.txt': 'x', 'other.txt': 'y' });
    git(path, 'add', 'staged.txt');
    git(path, 'rm', '-q', 'a.txt');
    const hook = join(repo, '.git/hooks/pre-commit');
    symlinkSync(machine.script('lint', 'console.error("Lint says no"); process.exit(1)'), hook);
    await expect(commitFiles(core, path, ['*.txt'])).rejects.toMatchObject({ problem: { detail: 'Lint says no' } });
    rmSync(hook);
    await commitFiles(core, path, ['*.txt', 'a.txt'], '--amend $(x)\n\n# Why');
    expect(git(path, 'show', '--name-only', '--format=%B')).toBe('--amend $(x)\n\n# Why\n\n\n*.txt\na.txt');
    expect(git(path, 'status', '--porcelain')).toBe('A  staged.txt\n?? other.txt');
  });

  test('explains a conflict, and leaves the base as it was', async () => {
    const { commits, merges, worktree, repo, path, git, commit } = await withWorktree();
    await expect(merges.merge(worktree)).rejects.toThrow('every commit');
    commit(path, { 'a.txt': 'theirs\n' });
    commit(repo, { 'a.txt': 'ours\n' });
    writeFiles(repo, { 'README.md': 'not committed' });
    const before = contentsOf(repo);
    expect(await merges.merge(worktree)).toEqual({ kind: 'conflicts', files: ['a.txt'] });
    expect([contentsOf(repo), git(repo, 'status', '--porcelain')]).toEqual([before, 'M README.md']);

    expect(() => git(repo, 'merge', 'fix/it')).toThrow();
    await expect(merges.merge(worktree)).rejects.toThrow('Another merge');
    await expect(commits.preview(repo)).rejects.toThrow('still have conflicts');
    git(repo, 'merge', '--abort');
    commit(path, { 'a.txt': 'ours\n', 'b.txt': 'b' });
    expect(await merges.merge(worktree)).toEqual({ kind: 'merged', commits: 2, warnings: [] });
    expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('b');
  });
});

test('an editor is found or named, and gets the path as one argument', async () => {
  const machine = testMachine();
  const out = join(machine.root, 'opened');
  machine.script('zed', `require('fs').appendFileSync('${out}', process.argv.slice(2).join('|') + '\\n')`);
  const open = (configured?: string) =>
    openIn('editor', configured, machine.code, '/a b/$(c)', { ...machine.env, PATH: machine.bin });
  const opened = (count: number) =>
    until(
      () =>
        existsSync(out) &&
        readFileSync(out, 'utf8').split('\n').at(-1) === '' &&
        readFileSync(out, 'utf8').split('\n')[count],
    );
  await open();
  expect(await opened(0)).toBe('/a b/$(c)');
  await open('zed --new "x y"');
  expect(await opened(1)).toBe('--new|x y|/a b/$(c)');
  await expect(open('nano2')).rejects.toThrow('"nano2" was not found');
});
