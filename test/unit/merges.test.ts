import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCore, testMachine } from '../support/core.ts';
import { commitAll, hook } from '../support/git.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';

async function diverged() {
  const machine = testMachine();
  const repo = machine.repo('app', { 'a.txt': 'one\n', 'gone.txt': 'one\n', 'mine.txt': 'one\n' });
  const core = await startCore(machine);
  const { worktree } = await core.worktrees.create(repo, 'main', 'fix');
  rmSync(join(worktree.path, 'gone.txt'));
  commitAll(machine, worktree.path, { 'a.txt': 'two\n', 'new/file.txt': 'new\n' });
  commitAll(machine, repo, { 'main.txt': 'main\n' });
  const git = (...args: string[]) => machine.git(repo, ...args).trimEnd();
  const state = () => [git('rev-parse', 'HEAD'), git('status', '--porcelain'), contentsOf(repo)];
  return { repo, git, state, merge: () => core.merges.merge(worktree) };
}

test('"merged" means that the base holds the commits, whatever git is set to do', async () => {
  const { git, merge } = await diverged();
  for (const options of ['--squash', '--no-commit --no-ff', '--edit --autostash']) {
    git('config', 'branch.main.mergeOptions', options);
    expect(await merge()).toEqual({ kind: 'merged', commits: 1, warnings: [] });
    expect([git('rev-parse', 'HEAD^2'), git('status', '--porcelain')]).toEqual([git('rev-parse', 'fix'), '']);
    git('reset', '-q', '--hard', 'HEAD~');
  }
});

test('a setting that forbids the merge, or would empty it, is the reason given', async () => {
  const { git, merge, state } = await diverged();
  const before = state();
  git('config', 'merge.ff', 'only');
  await expect(merge()).rejects.toMatchObject({ problem: { detail: expect.stringContaining('fast-forward') } });
  git('config', 'branch.main.mergeOptions', '--no-ff -s ours');
  await expect(merge()).rejects.toThrow('would drop every change');
  expect(state()).toEqual(before);
});

test('a merge overwrites no ignored file', async () => {
  const { repo, merge, state } = await diverged();
  writeFiles(repo, { '.git/info/exclude': 'new/\n', 'new/file.txt': 'only here' });
  const before = state();
  await expect(merge()).rejects.toThrow('would overwrite new/file.txt');
  expect(state()).toEqual(before);
});

test('a merge that a hook rejects is taken back, but not what was staged or edited meanwhile', async () => {
  const { repo, git, merge, state } = await diverged();
  writeFiles(repo, { 'mine.txt': 'not committed\n' });
  const before = state();
  hook(repo, 'pre-merge-commit', 'echo No >&2; exit 1');
  await expect(merge()).rejects.toMatchObject({ problem: { detail: expect.stringContaining('No') } });
  expect(state()).toEqual(before);

  hook(repo, 'pre-merge-commit', 'git add mine.txt; echo edited > a.txt; exit 1');
  await expect(merge()).rejects.toMatchObject({
    problem: { hint: expect.stringContaining('edited meanwhile: a.txt') },
  });
  expect(git('status', '--porcelain')).toBe(' M a.txt\nM  mine.txt');
});
