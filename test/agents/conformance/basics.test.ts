// Written once, and run against every real CLI.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentSession } from '../../support/agents.ts';
import { CONFORMING } from '../../support/clis.ts';
import { ALLOW, ALLOW_FOR_SESSION, DENY, until } from '../../support/core.ts';
import { isAlive } from '../../support/machine.ts';
import { say, sayInTwo } from '../../support/model.ts';

describe.each(CONFORMING)('$id', (cli) => {
  test('is detected, streams, and counts each turn once', async () => {
    const { model, session, core } = await agentSession(cli);
    expect(core.agents.all().find(({ id }) => id === cli.id)).toMatchObject({
      state: 'ready',
      version: expect.stringMatching(/^\d+\.\d+/),
    });
    const seen = Promise.withResolvers();
    model.replies([sayInTwo('One, ', seen.promise, 'two.')]);
    await session.send('Count');
    await until(async () => (await session.text()) === 'One, ');
    expect(session.current().state).toBe('working');
    seen.resolve(null);
    await session.reaches('idle');
    await session.turn();
    const turn = { kind: 'turn', outcome: 'completed', usage: { inputTokens: 1000, outputTokens: 200 } };
    const prompt = { kind: 'prompt', delivery: 'taken' };
    expect(await session.items()).toMatchObject([
      prompt,
      { text: 'One, two.', streaming: false },
      turn,
      prompt,
      { text: 'Done.' },
      turn,
    ]);
    expect(session.current().context.size).toBeGreaterThan(session.current().context.used);
  });

  test('allow runs the command as shown; deny does not, and the model reads why', async () => {
    const { model, session, repo, exists } = await agentSession(cli);
    const command = `printf '%s\\n' "it's" 'a "b"' \\$x > allowed`;
    model.replies([cli.shell(command)], [cli.shell('touch denied')]);
    await session.send('Go');
    const request = await session.request();
    expect([request.call.action, exists('allowed')]).toMatchObject([{ kind: 'shell', command, cwd: repo }, false]);
    await session.answer(ALLOW);
    await session.answer({ kind: 'deny', reason: 'One is enough' });
    await session.reaches('idle');
    expect(readFileSync(join(repo, 'allowed'), 'utf8')).toBe('it\'s\na "b"\n$x\n');
    expect([exists('denied'), model.wasTold('One is enough')]).toEqual([false, true]);
    expect((await session.items('tool')).map(({ status }) => status)).toEqual(['done', 'denied']);
    expect(await session.decisions()).toEqual(['allowed by person', 'denied by person']);
    expect(await session.items('notice')).toEqual([]);
  });

  test('allow for session answers the repeat, and nothing else', async () => {
    const { model, session, repo, exists } = await agentSession(cli);
    model.replies([cli.shell('echo x >> log')], [cli.shell('echo x >> log')], [cli.shell('mkdir other')]);
    await session.send('Go');
    await session.answer(ALLOW_FOR_SESSION);
    expect((await session.answer(DENY)).call.action.command).toBe('mkdir other');
    await session.reaches('idle');
    expect([readFileSync(join(repo, 'log'), 'utf8'), exists('other')]).toEqual(['x\nx\n', false]);
  });

  test('an edit is shown as a diff before it is made', async () => {
    const { model, session, repo } = await agentSession(cli, { files: { 'a.txt': 'one\ntwo\nthree\n' } });
    const path = join(repo, 'a.txt');
    model.replies(...cli.edit(path, 'two', '2'));
    await session.send('Go');
    const { call } = await session.request();
    expect(call.action).toEqual({
      kind: 'write',
      files: [{ path, change: 'modify', diff: expect.stringMatching(/^@@.*\n one\n-two\n\+2\n three/) }],
    });
    expect(readFileSync(path, 'utf8')).toBe('one\ntwo\nthree\n');
    await session.answer(ALLOW);
    await session.reaches('idle');
    expect(readFileSync(path, 'utf8')).toBe('one\n2\nthree\n');
  });

  test('parallel calls each get their own answer', async () => {
    const { model, session, exists } = await agentSession(cli);
    model.replies([cli.shell('touch first'), cli.shell('touch second')]);
    await session.send('Go');
    const [allowed, denied] = [await session.answer(ALLOW), await session.answer(DENY)].map(({ call }) =>
      call.action.command.slice('touch '.length),
    );
    await session.reaches('idle');
    expect([allowed, denied].sort()).toEqual(['first', 'second']);
    expect([exists(allowed), exists(denied)]).toEqual([true, false]);
    expect((await session.items('tool')).map(({ status }) => status).sort()).toEqual(['denied', 'done']);
  });

  test('an interrupt withdraws what is pending, and a late answer does nothing', async () => {
    const { model, session, core, exists } = await agentSession(cli);
    model.replies([cli.shell('touch never')]);
    await session.send('Go');
    const { id } = await session.request();
    core.supervisor.interrupt(session.id);
    await session.reaches('idle');
    expect(core.pending.answer(id, ALLOW)).toBe(false);
    model.replies([say('Still here.')]);
    await session.turn();
    expect([exists('never'), await session.text()]).toEqual([false, 'Still here.']);
    expect(await session.items('tool')).toMatchObject([{ status: 'cancelled', decision: { outcome: 'withdrawn' } }]);
    expect((await session.items('turn')).map(({ outcome }) => outcome)).toEqual(['interrupted', 'completed']);
  });

  test('a resumed session remembers, repeats nothing, and still asks', async () => {
    const { model, session, exists } = await agentSession(cli);
    await session.turn('Remember marmalade');
    await session.stop();
    await session.resume();
    model.replies([cli.shell('touch resumed')]);
    await session.send('Go');
    await session.answer(ALLOW);
    await session.reaches('idle');
    expect(exists('resumed')).toBe(true);
    expect(JSON.stringify(model.requests.at(-1))).toContain('marmalade');
    expect([await session.text(), session.current().usage.outputTokens]).toEqual(['Done.Done.', 600]);
  });

  test('a 401 says what to do, and the next turn works', async () => {
    const { model, session } = await agentSession(cli);
    model.otherwise({ status: 401 });
    await session.turn();
    expect(await session.items('notice')).toMatchObject([
      { level: 'error', message: expect.stringMatching(/signed out/), hint: expect.stringMatching(/login/) },
    ]);
    model.otherwise([say('Back.')]);
    await session.turn();
    expect([await session.text(), (await session.items('turn')).map(({ outcome }) => outcome)]).toEqual([
      'Back.',
      ['failed', 'completed'],
    ]);
  });

  test('stop ends a running command', async () => {
    const { model, session, repo, exists, machine } = await agentSession(cli);
    model.replies([cli.shell(`touch started; exec tail -f ${join(repo, 'README.md')}`)]);
    await session.send('Go');
    await session.answer(ALLOW);
    const pids = await until(() => exists('started') && machine.processes('tail').length > 0 && machine.processes());
    await session.stop();
    expect(pids.filter(isAlive)).toEqual([]);
    expect(session.current().state).toBe('stopped');
    expect((await session.items('tool'))[0].status).toMatch(/cancelled|failed/);
  });
});
