import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentSession, claudeMachine, claudeSession } from '../support/agents.ts';
import { CLIS } from '../support/clis.ts';
import { ALLOW, startCore, until } from '../support/core.ts';
import { bash, say } from '../support/model.ts';
import { smallDisk } from '../support/small-disk.ts';

test('a silent tool is pointed out and left alone', async () => {
  const { model, session, repo, core } = await claudeSession();
  execFileSync('mkfifo', [join(repo, 'pipe')]);
  model.replies([bash('cat pipe > got')]);
  await session.send('Go');
  await session.request();
  await core.settings.change(['stallSeconds'], 1);
  await session.answer(ALLOW);
  expect((await until(() => session.current().quiet)).activity).toBe('cat pipe > got');
  expect(session.current().state).toBe('working');
  await core.settings.change(['stallSeconds'], 300);
  writeFileSync(join(repo, 'pipe'), 'late');
  await session.reaches('idle');
  expect([(await session.items('tool'))[0].status, session.current().quiet]).toEqual(['done', undefined]);
});

test.each([
  [
    CLIS.codex,
    {},
    (at) => ({
      headers: {
        'x-codex-primary-used-percent': '100',
        'x-codex-primary-window-minutes': '300',
        'x-codex-primary-reset-at': at,
      },
      error: { type: 'usage_limit_reached', resets_at: at },
    }),
  ],
  [
    CLIS.claude,
    { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'made-up' },
    (at) => ({
      headers: {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': at,
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      },
    }),
  ],
])(
  'a usage limit of $id says when it resets, and the session continues then if asked to',
  async (cli, env, limited) => {
    const { model, session, core } = await agentSession(cli, { env });
    await session.turn();
    const at = Math.ceil(Date.now() / 1000) + 2;
    model.replies({ status: 429, ...limited(at) }, [say('Continued.')]);
    await session.turn();
    expect(session.current().limit).toEqual({ resetsAt: at * 1000, continues: false });
    core.supervisor.runner(session.id).continueAfterLimit(true);
    await until(async () => (await session.text()).endsWith('Continued.'));
    expect([Date.now() >= at * 1000, session.current().limit]).toEqual([true, undefined]);
  },
);

test('a full disk pauses work, allows nothing, and work goes on once there is room', async ({ skip }) => {
  const { model, machine, repo, exists } = await claudeMachine();
  const disk = smallDisk(machine, skip);
  const core = await startCore(machine);
  const session = await core.launch(repo);
  model.replies([bash('touch unrecorded')]);
  await session.send('Go');
  await session.request();
  await session.items();
  disk.fill();
  await session.answer(ALLOW);
  expect((await until(() => core.health.problem)).message).toMatch(/work is paused/);
  await session.reaches('idle');
  await expect(session.send('More')).rejects.toThrow(/could not be saved/);

  model.replies([say('Carrying on.')]);
  disk.free();
  await until(() => !core.health.problem);
  await session.turn();
  expect([exists('unrecorded'), await session.decisions()]).toEqual([false, ['denied by gatehouse']]);
});
