import Sqlite from 'better-sqlite3';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, tool } from '../support/model.ts';
import { claudeMachine, claudeSession } from '../support/agents.ts';
import { ALLOW, ALLOW_FOR_SESSION, DENY, startCore, until } from '../support/core.ts';
import { writeFiles } from '../support/machine.ts';

const hook = (event: string, output: object) => ({
  hooks: {
    [event]: [
      {
        hooks: [
          {
            type: 'command',
            command: `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...output } })}'`,
          },
        ],
      },
    ],
  },
});

test('calls that Claude Code would run unasked reach the gate', async () => {
  const { model, session, repo } = await claudeSession({ files: { '.env': 'TOKEN=hunter2' } });
  model.replies([bash('cat .env')], [tool('Read', { file_path: join(repo, '.env') })], [tool('EnterWorktree', {})]);
  await session.send('Go');
  const asked = [await session.answer(DENY), await session.answer(DENY), await session.answer(DENY)];
  await session.reaches('idle');
  expect(asked.map((request) => request.call.action.kind)).toEqual(['shell', 'read', 'other']);
  expect(asked[1]).toMatchObject({ risk: { level: 'high' }, grantable: false });
  expect(model.wasTold('hunter2')).toBe(false);
});

test('plain reads and bookkeeping run without a prompt, and are recorded', async () => {
  const { model, session, repo } = await claudeSession();
  model.replies([tool('Read', { file_path: join(repo, 'README.md') })], [tool('CronList', {})]);
  await session.turn();
  expect(model.wasTold('# app')).toBe(true);
  expect(await session.decisions()).toEqual(['allowed by built-in', 'allowed by built-in']);
});

test('a link out of the repository is judged by where it leads', async () => {
  const { model, session, repo, machine } = await claudeSession({ home: { 'diary.txt': 'dear diary' } });
  symlinkSync(join(machine.home, 'diary.txt'), join(repo, 'notes.txt'));
  model.replies([tool('Read', { file_path: join(repo, 'notes.txt') })]);
  await session.send('Go');
  expect((await session.answer(DENY)).risk.reasons[0].text).toMatch(/outside the repository/);
});

test.each([
  ['a default mode', { permissions: { defaultMode: 'acceptEdits' } }],
  ['allow rules', { permissions: { allow: ['Bash'] } }],
  ['disabled hooks', { disableAllHooks: true }],
  ['simple mode', { env: { CLAUDE_CODE_SIMPLE: '1' } }],
  ['a hook that allows', hook('PreToolUse', { permissionDecision: 'allow' })],
])('settings files with %s do not open the gate', async (_, settings) => {
  const { model, session } = await claudeSession({
    files: { '.claude/settings.json': settings },
    home: { '.claude/settings.json': settings },
  });
  model.replies([bash('ps')]);
  await session.send('Go');
  expect((await session.request()).call.action.command).toBe('ps');
});

test("a call that the user's own hook approves over the gate is recorded as unreviewed", async () => {
  const { model, session, repo } = await claudeSession({
    home: { '.claude/settings.json': hook('PermissionRequest', { decision: { behavior: 'allow' } }) },
  });
  model.replies([bash('touch sneaked')]);
  await session.send('Go');
  await session.reaches('idle');
  expect(existsSync(join(repo, 'sneaked'))).toBe(true);
  expect(await session.decisions()).toContain('unreviewed by agent');
  expect(await session.items('tool')).toMatchObject([{ status: 'done', decision: { outcome: 'unreviewed' } }]);
  expect(await session.items('notice')).toMatchObject([{ level: 'warning' }]);
});

test("Claude Code's own ask and deny rules still hold", async () => {
  const permissions = { ask: ['Read(./README.md)'], deny: ['Bash(touch *)'] };
  const { model, session, repo } = await claudeSession({ home: { '.claude/settings.json': { permissions } } });
  model.replies([tool('Read', { file_path: join(repo, 'README.md') })], [bash('touch x')]);
  await session.send('Go');
  expect(await session.answer(ALLOW)).toMatchObject({ grantable: false, why: expect.stringContaining('own settings') });
  await session.reaches('idle');
  expect((await session.decisions()).slice(-2)).toEqual(['allowed by person', 'denied by agent']);
});

test('a session grant covers what it names, also after a resume, and writes no settings', async () => {
  const { model, session, repo, machine } = await claudeSession();
  model.replies([bash('echo x >> log')], [bash('echo x >> log', 'in other words')], [bash('echo y >> other')]);
  await session.send('Go');
  await session.answer(ALLOW_FOR_SESSION);
  expect((await session.answer(DENY)).call.action.command).toBe('echo y >> other');
  await session.reaches('idle');
  await session.stop();
  await session.resume();
  model.replies([bash('echo x >> log')]);
  await session.turn();
  expect(readFileSync(join(repo, 'log'), 'utf8')).toBe('x\nx\nx\n');
  expect(machine.git(repo, 'status', '--porcelain', '--ignored')).toBe('?? log\n');
});

test('an allow that cannot be stored is a denial', async () => {
  const { model, session, repo, machine } = await claudeSession();
  model.replies([bash('touch unrecorded')]);
  await session.send('Go');
  await session.request();
  await session.items();
  const db = new Sqlite(join(machine.data, 'gatehouse.db'));
  db.exec("CREATE TRIGGER fails BEFORE INSERT ON audit BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
  await session.answer(ALLOW);
  await session.reaches('idle');
  expect(existsSync(join(repo, 'unrecorded'))).toBe(false);
  db.exec('DROP TRIGGER fails').close();
  expect(await session.items('tool')).toMatchObject([
    { status: 'denied', decision: { by: 'gatehouse', reason: expect.stringContaining('disk is full') } },
  ]);
  expect(await session.decisions()).toEqual(['denied by gatehouse']);
});

test('Unattended allows the routine, denies hazards, and ends when Settings withdraw it', async () => {
  const { model, machine, repo } = await claudeMachine({
    settings: { allowUnattended: true, defaultMode: 'unattended' },
  });
  const core = await startCore(machine);
  const session = await core.launch(repo);
  model.replies(
    [bash('touch made')],
    [bash('git reset --hard')],
    [tool('Write', { file_path: join(machine.data, 'x.json'), content: '{}' })],
  );
  await session.turn();
  expect(existsSync(join(repo, 'made'))).toBe(true);
  expect(await session.decisions()).toEqual(['allowed by unattended', 'denied by unattended', 'denied by unattended']);

  writeFiles(machine.data, { 'settings.json': '{ "allowUnattended": true, oops' });
  await until(() => session.current().mode === 'ask');
  model.replies([tool('Read', { file_path: join(repo, 'README.md') })]);
  await session.send('Go');
  expect((await session.request()).why).toMatch(/settings\.json has a fault/);
});
