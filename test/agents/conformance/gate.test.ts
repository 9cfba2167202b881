// One policy, with the same outcomes on every real CLI.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentSession } from '../../support/agents.ts';
import { CLIS, CONFORMING, guardianSays, verdictOf } from '../../support/clis.ts';
import { ALLOW, DENY } from '../../support/core.ts';

describe.each(CONFORMING)('$id', (cli) => {
  test('rules allow, deny and ask, and the agent reads why it was denied', async () => {
    const rules = { allow: ['Bash(touch *)', 'Edit(*.txt)'], ask: ['Bash(touch asked)'], deny: ['Read(**/.env)'] };
    const { model, session, repo, exists, core } = await agentSession(cli, {
      settings: { rules },
      files: { '.env': 'hunter2', 'a.txt': 'one\n' },
    });
    model.replies(
      [cli.shell('ls && touch allowed')],
      ...cli.edit(join(repo, 'a.txt'), 'one', '1'),
      [cli.shell('touch sneaked; cat .env')],
      [cli.shell('touch asked')],
    );
    await session.send('Go');
    expect(await session.answer(DENY)).toMatchObject({
      grantable: false,
      why: 'Your rule Bash(touch asked) asks about it.',
    });
    await session.reaches('idle');
    expect(['allowed', 'sneaked', 'asked'].map(exists)).toEqual([true, false, false]);
    expect([
      readFileSync(join(repo, 'a.txt'), 'utf8'),
      model.wasTold('hunter2'),
      model.wasTold('Read(**/.env) denies'),
    ]).toEqual(['1\n', false, true]);
    expect((await session.decisions()).filter((decision) => !decision.endsWith('built-in'))).toEqual([
      'allowed by rule',
      'allowed by rule',
      'denied by rule',
      'denied by person',
    ]);
    expect((await core.rules.list()).map(({ hits }) => hits)).toEqual([1, 1, 1, 1]);

    const warned = (await session.items('notice')).some(({ message }) =>
      message.includes('cannot be held to 1 deny rule: Read(**/.env)'),
    );
    expect(warned).toBe(core.agents.adapter(cli.id).capabilities.neverSubmits.includes('read'));
  });

  test('the guardian clears routine calls, leaves the rest to the person, and never sees a hazard', async () => {
    const { model, session, exists } = await agentSession(cli, { mode: 'guarded', also: CLIS.claude });
    const asked = guardianSays(model, verdictOf('allow', 'low'), verdictOf('deny', 'medium'));
    model.replies([cli.shell('touch cleared')], [cli.shell('touch overridden')], [cli.shell('git reset --hard')]);
    await session.send('Make the files');
    expect((await session.answer(ALLOW)).review).toMatchObject({ status: 'denied', risk: 'medium', score: 30 });
    expect((await session.answer(DENY)).review).toBeUndefined();
    await session.reaches('idle');
    expect(['cleared', 'overridden'].map(exists)).toEqual([true, true]);
    expect(await session.decisions()).toEqual(['allowed by guardian', 'allowed by person', 'denied by person']);
    expect(asked().map((request) => JSON.stringify(request).includes('Make the files'))).toEqual([true, true]);
  });

  test('Unattended allows the routine, denies a hazard, says why and goes on', async () => {
    const { model, session, exists } = await agentSession(cli, {
      mode: 'unattended',
      settings: { allowUnattended: true },
      files: { 'src/a': '' },
    });
    model.replies([cli.shell('touch before')], [cli.shell('rm -rf src')], [cli.shell('touch after')]);
    await session.turn();
    expect(['before', 'src/a', 'after'].map(exists)).toEqual([true, true, true]);
    expect(await session.decisions()).toEqual([
      'allowed by unattended',
      'denied by unattended',
      'allowed by unattended',
    ]);
    expect(model.wasTold('Deletes folders and everything in them')).toBe(true);
  });
});
