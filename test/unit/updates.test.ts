import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stageOf } from '../../shared/ship.ts';
import { until } from '../support/core.ts';
import { hook, shellScript } from '../support/git.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';
import { hangs } from '../support/scripted-agent.ts';
import { gitHubSession } from '../support/github-session.ts';

const slow = { tags: ['slow'] };

test('a refused push is cured by Pull, which leaves uncommitted work alone', slow, async () => {
  const { actions, id, github, folder, git, commit, session, agent } = await gitHubSession();
  const pull = () => actions.update({ sessionId: id, from: 'remote' });
  await expect(pull()).rejects.toThrow('nothing to pull');
  commit({ 'mine.txt': 'one\n' });
  expect(await actions.push(id)).toBe('origin/fix');
  github.push('fix', { 'a.txt': 'theirs\n' });
  commit({ 'mine.txt': 'two\n' });
  await expect(actions.push(id)).rejects.toMatchObject({ problem: { behind: true } });

  writeFiles(folder, { 'a.txt': 'in the way\n', 'b.txt': 'not committed\n' });
  const before = contentsOf(folder);
  await expect(pull()).rejects.toThrow('would overwrite a.txt');
  git('add', 'b.txt');
  github.setOffline(true);
  await expect(pull()).rejects.toThrow('origin could not be reached');
  await expect(actions.push(id)).rejects.toThrow('origin could not be reached');
  github.setOffline(false);
  expect(contentsOf(folder)).toEqual(before);
  git('checkout', 'a.txt');
  await expect(pull()).rejects.toThrow('are staged: b.txt');
  git('reset', '-q');
  git('config', 'pull.rebase', 'true');
  await expect(pull()).rejects.toThrow('set not to merge');
  git('config', 'pull.rebase', 'false');

  expect(await pull()).toEqual({ kind: 'merged', commits: 1, from: 'origin/fix', warnings: [] });
  expect([git('status', '--porcelain'), git('show', 'HEAD:a.txt')]).toEqual([' M b.txt', 'theirs']);
  await actions.push(id);
  agent.plays(hangs);
  await session.send('Go on');
  await until(() => agent.prompts.length > 0);
  expect(agent.prompts[0]).toContain('merged 1 commit from the remote');
  await expect(pull()).rejects.toThrow('An agent is at work');
});

test('Update from base takes a conflict back, and the agent can be given it', slow, async () => {
  const { actions, id, github, folder, git, commit, agent, core, session } = await gitHubSession();
  const update = () => actions.update({ sessionId: id, from: 'base' });
  commit({ 'a.txt': 'mine\n' });
  github.push('main', { 'c.txt': 'new\n' });
  await actions.fetch(id);
  expect(session.current().work).toMatchObject({ commits: 1, behindBase: 1 });
  expect(await update()).toMatchObject({ kind: 'merged', commits: 1, from: 'origin/main' });

  github.push('main', { 'a.txt': 'theirs\n' });
  writeFiles(folder, { 'b.txt': 'not committed\n' });
  const before = contentsOf(folder);
  expect(await update()).toEqual({ kind: 'conflicts', files: ['a.txt'], from: 'origin/main' });
  expect([contentsOf(folder), git('status', '--porcelain')]).toEqual([before, ' M b.txt']);
  await actions.handOverConflict({ sessionId: id, with: 'origin/main', files: ['a.txt'] });
  expect(await until(() => agent.prompts[0])).toContain('> Revision: origin/main\n> a.txt');

  expect(() => git('merge', 'origin/main')).toThrow();
  await core.tracker.readWork(id);
  expect(stageOf(session.current())).toBe('conflicts');
});

test(
  'work goes from uncommitted to merged, and a new or reset branch is not taken for a merged one',
  slow,
  async () => {
    const { actions, id, core, session, folder, repo, machine, git, commit } = await gitHubSession();
    async function stage() {
      await core.tracker.readWork(id);
      return stageOf(session.current());
    }
    expect(await stage()).toBeUndefined();
    writeFiles(folder, { 'a.txt': 'two\nthree\n', 'new/c.txt': 'c\nd\n' });
    expect(await stage()).toBe('uncommitted');
    expect(session.current().work).toMatchObject({ branch: 'fix', diff: { files: 2, added: 4, removed: 1 } });
    commit({});
    expect(await stage()).toBe('unpushed');
    git('reset', '-q', '--hard', 'main');
    expect(await stage()).toBeUndefined();
    commit({ 'a.txt': 'two\n' });
    await actions.push(id);
    expect(await stage()).toBe('pushed');
    await actions.merge(id);
    expect(await stage()).toBe('merged');
    expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('two\n');

    const hooks = (step: string) => actions.hooks({ sessionId: id, step });
    for (const name of ['pre-push', 'commit-msg', 'pre-commit']) hook(repo, name, 'true');
    expect([await hooks('commit'), await hooks('push')]).toEqual([['pre-commit', 'commit-msg'], ['pre-push']]);
    for (const name of ['_/h', '_/pre-push', '_/pre-commit', 'pre-commit'])
      shellScript(join(folder, '.husky', name), '');
    machine.git(repo, 'config', 'core.hooksPath', '.husky/_');
    expect([await hooks('commit'), await hooks('push')]).toEqual([['pre-commit'], []]);
  },
);
