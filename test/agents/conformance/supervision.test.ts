import { describe, expect, test } from 'vitest';
import { agentSession } from '../../support/agents.ts';
import { CONFORMING } from '../../support/clis.ts';
import { ALLOW, until } from '../../support/core.ts';
import { never, say, sayInTwo } from '../../support/model.ts';

describe.each(CONFORMING)('$id', (cli) => {
  test('kill -9 in mid-turn, and with a request pending, ends in a session whose approvals work', async () => {
    const { model, session, machine, exists, core } = await agentSession(cli);
    await session.turn('Remember marmalade');
    model.replies([sayInTwo('Half', never, '')], [cli.shell('touch expired')], [cli.shell('touch resumed')]);
    await session.send('Go');
    await until(async () => (await session.text()).endsWith('Half'));
    machine.kill(machine.agentProcesses());

    const { id } = await session.request();
    machine.kill(machine.agentProcesses());
    await session.reaches('restarting');
    expect(core.pending.answer(id, ALLOW)).toBe(false);
    await session.answer(ALLOW);
    await session.reaches('idle');
    expect(['expired', 'resumed'].map(exists)).toEqual([false, true]);
    expect(await session.decisions()).toEqual(['expired by gatehouse', 'allowed by person']);
    expect((await session.items('prompt')).map(({ automatic }) => !!automatic)).toEqual([false, false, true, true]);
    expect(JSON.stringify(model.requests.at(-1))).toContain('marmalade');
  });

  test('a silent model is a stall, which is interrupted and recovered', async () => {
    const { model, session, core } = await agentSession(cli);
    model.replies([sayInTwo('Half', never, '')], [say('Recovered.')]);
    await session.send('Go');
    await until(async () => (await session.text()) === 'Half');
    await core.settings.change(['stallSeconds'], 2);
    await until(async () => (await session.text()).endsWith('Recovered.') && session.current().state === 'idle');
    expect(await session.items('notice')).toMatchObject([
      { message: expect.stringMatching(/Nothing was heard/), detail: 'Last activity: writing a reply' },
    ]);
    expect((await session.items('turn')).map(({ outcome }) => outcome)).toEqual(['interrupted', 'completed']);
  });
});
