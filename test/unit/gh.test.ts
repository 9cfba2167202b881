import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Gh } from '../../main/repos/github/gh.ts';
import { testMachine } from '../support/core.ts';
import { commitAll } from '../support/git.ts';
import { startGitHub } from '../support/github.ts';

const options = { failure: { message: 'It failed.' } };

async function onGitHub() {
  const machine = testMachine();
  const repo = machine.repo('shop');
  const github = await startGitHub(machine, repo);
  onTestFinished(github.close);
  const gh = new Gh(async () => ({ ...machine.env, PATH: `${machine.bin}:${machine.env.PATH}` }));
  return { machine, repo, github, gh };
}

test("the real gh opens, lists and merges pull requests, a fork's too", async () => {
  const { machine, repo, github, gh } = await onGitHub();
  github.openPull({ branch: 'typo', files: { 'b.txt': 'b' }, fork: true });
  machine.git(repo, 'switch', '-qc', 'fix');
  commitAll(machine, repo, { 'a.txt': 'a' });
  machine.git(repo, 'push', '-qu', 'origin', 'fix');
  expect(await gh.run(repo, ['pr', 'create', '--title=Fix', '--body=Why'], options)).toMatch(/shop\/pull\/2\n$/);
  const list = ['pr', 'list', '--json=number,headRefName,isCrossRepository'];
  expect(await gh.json(repo, list, z.array(z.unknown()), options)).toEqual([
    { number: 2, headRefName: 'fix', isCrossRepository: false },
    { number: 1, headRefName: 'typo', isCrossRepository: true },
  ]);
  await gh.run(repo, ['pr', 'merge', '2', '--squash'], options);
  expect(machine.git(github.remote, 'log', '-1', '--format=%s', 'main')).toBe('Fix (#2)\n');
  machine.git(repo, 'fetch', '-q', 'origin', 'refs/pull/1/head');
  expect(machine.git(repo, 'show', 'FETCH_HEAD:b.txt')).toBe('b');
});

test('each reason why gh cannot work has its own next step', async () => {
  const { machine, repo, github, gh } = await onGitHub();
  const view = (folder = repo, program = gh) => program.run(folder, ['pr', 'view', '7', '--json=title'], options);
  await expect(view()).rejects.toMatchObject({
    problem: { message: 'It failed.', detail: expect.stringContaining('Could not resolve') },
  });
  await expect(view(repo, new Gh(async () => ({ PATH: machine.code })))).rejects.toThrow('was not found');
  const other = machine.repo('other');
  await expect(view(other)).rejects.toThrow('has no remote');
  machine.git(other, 'remote', 'add', 'origin', github.remote);
  await expect(view(other)).rejects.toThrow('is on a GitHub that gh knows');
  github.setOffline(true);
  await expect(view()).rejects.toThrow('could not be reached');
  github.signOut();
  await expect(view()).rejects.toThrow('not signed in');
});
