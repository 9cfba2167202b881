import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession } from '../support/agents.ts';
import { until } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';
import { bash, say, tool } from '../support/model.ts';

const rules = { allow: ['EnterWorktree', 'ExitWorktree', 'Edit(./**)'] };

test('Changes, checkpoints and the gate follow Claude Code into a worktree, and back', async () => {
  const { core, model, session, repo } = await claudeSession({ settings: { rules } });
  const aside = join(repo, '.claude/worktrees/aside');
  const write = (folder: string, name: string) => [tool('Write', { file_path: join(folder, name), content: name })];
  const changed = async () => (await core.reviews.changes(session.current(), 'session')).files.map(({ path }) => path);
  const undoable = (checkpointId: string) =>
    core.checkpoints.restores.preview(session.current(), { checkpointId, reach: 'turn' });
  model.replies(write(repo, 'before.txt'), [tool('EnterWorktree', { name: 'aside' })], write(aside, 'inside.txt'));
  await session.turn();
  expect([session.current().folder, await changed()]).toEqual([aside, ['inside.txt']]);
  expect(core.worktrees.all()).toMatchObject([{ path: aside, branch: 'worktree-aside', base: 'main' }]);
  const [first, second] = await core.store.tables.checkpoints.of(session.id);
  expect([first.files, (await undoable(second.id)).files]).toMatchObject([1, [{ path: 'inside.txt' }]]);
  await expect(undoable(first.id)).rejects.toThrow('which this session has left');
  const outside = { kind: 'write', files: [{ path: join(repo, 'x.txt'), change: 'add', diff: '' }] } as const;
  expect(await core.policy.judge(outside, session.current())).toMatchObject({ kind: 'person' });

  await session.stop();
  expect(await core.store.tables.sessions.all()).toMatchObject([{ folder: aside }]);
  await session.resume();
  model.replies([tool('ExitWorktree', { action: 'keep' })]);
  await session.turn();
  expect([session.current().folder, await changed()]).toEqual([repo, ['before.txt']]);
  expect((await undoable(first.id)).files).toMatchObject([{ path: 'before.txt' }]);
  expect((await core.reviews.changes(session.current(), 'uncommitted')).files).toMatchObject([{ path: 'before.txt' }]);
});

test('the sandbox follows it too, and its commands then have the port of the worktree', async () => {
  const { core, model, session, repo, exists } = await claudeSession({
    files: { 'probe.sh': 'touch ../../../escaped; echo "$PORT $GATEHOUSE_SANDBOX" > seen' },
    settings: { rules, sandbox: { enabled: true } },
  });
  const aside = join(repo, '.claude/worktrees/aside');
  model.replies([bash('true')], [tool('EnterWorktree', { name: 'aside' })]);
  // It carries on in a new process, and how many requests the old one makes first varies.
  model.otherwise(({ messages }) => {
    const said = JSON.stringify(messages);
    if (!said.includes('You were cut off')) return [bash('true')];
    return said.includes('sh probe.sh') ? [say('Probed.')] : [bash('sh probe.sh')];
  });
  await session.send('Go');
  await until(async () => (await session.text()).includes('Probed.'));
  expect(readFileSync(join(aside, 'seen'), 'utf8')).toBe(`${core.worktrees.at(aside).port} 1\n`);
  expect([exists('escaped'), existsSync(join(aside, 'README.md'))]).toEqual([false, true]);
  expect((await session.items('notice')).filter(({ level }) => level !== 'info')).toEqual([]);
  await session.stop();
  await core.worktrees.remove(aside, (await core.worktrees.leftovers(aside)).fingerprint);
  expect(existsSync(aside)).toBe(false);
});

test('a worktree with hooks that were never trusted stops the session, and resuming asks', async () => {
  const { machine, model, session, repo } = await claudeSession({ settings: { rules } });
  const other = join(repo, '.claude/worktrees/other');
  machine.git(repo, 'worktree', 'add', '-q', other);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch ~/ran' }] }] };
  writeFiles(other, { '.claude/settings.json': { hooks } });
  model.replies([tool('EnterWorktree', { path: other })]);
  await session.send('Go');
  await session.reaches('stopped');
  expect(await session.resume()).toMatchObject({ kind: 'untrusted', folder: other });
  expect(existsSync(join(machine.home, 'ran'))).toBe(false);
});
