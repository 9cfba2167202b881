// Faults that the real CLI cannot be made to show, played by a stand-in.
import { expect, test } from 'vitest';
import { startCore, testMachine, until } from '../support/core.ts';

async function standIn(onPrompt: string, version = '2.1.358') {
  const machine = testMachine();
  machine.script(
    'claude',
    `if (process.argv.includes('--version')) { console.log('${version} (Claude Code)'); process.exit(); }
    const send = (message) => console.log(JSON.stringify(message));
    const reply = (text) => send({ type: 'assistant', message: { id: 'm', content: [{ type: 'text', text }] } });
    const idle = () => send({ type: 'system', subtype: 'session_state_changed', state: 'idle' });
    const flags = {};
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { type, request_id, request, response } = JSON.parse(line);
      Object.assign(flags, request?.settings);
      if (type === 'control_request') send({ type: 'control_response', response: { subtype: 'success', request_id, response: { claude_code_version: '${version}', account: { apiKeySource: 'x' } } } });
      if (type === 'control_response') reply(response.request_id + ':' + response.subtype + ' ');
      if (type === 'user') { ${onPrompt} }
    });`,
  );
  const core = await startCore(machine);
  return { core, machine, launch: () => core.launch(machine.repo('app')) };
}

test('malformed, empty and unknown events are logged and skipped', async () => {
  const { core, launch } = await standIn(`
    console.log('not json\\n\\n{}\\nnull\\n[1]\\n{"type":"assistant"}\\n{"type":"novelty"}\\n{"type":"system","subtype":"novelty"}');
    reply('Still here.'); idle();`);
  const session = await launch();
  await session.turn();
  expect(await session.text()).toBe('Still here.');
  expect(core.logged.filter((line) => line.includes('] Skipped'))).toHaveLength(7);
});

test('an unknown or malformed request gets an error, and an unknown tool a generic approval', async () => {
  const { launch } = await standIn(`
    send({ type: 'control_request', request_id: 'a', request: { subtype: 'novelty' } });
    send({ type: 'control_request', request_id: 'b', request: { subtype: 'can_use_tool' } });
    send({ type: 'control_request', request_id: 'c' });
    send({ type: 'control_request', request_id: 'd', request: { subtype: 'can_use_tool', tool_name: 'Bash', tool_use_id: 't', input: { script: 7 } } });`);
  const session = await launch();
  await session.send('Go');
  expect((await session.request()).call.action).toMatchObject({
    kind: 'other',
    tool: 'Bash',
    args: '{\n  "script": 7\n}',
  });
  await until(async () => (await session.text()) === 'a:error b:error c:error ');
});

test('a line past the limit ends the session with a message', async () => {
  const session = await (await standIn(`process.stdout.write('x'.repeat(65 * 2 ** 20));`)).launch();
  await session.send('Go');
  await until(() => ['stopped', 'failed'].includes(session.current().state));
  expect((await session.items('notice')).at(-1).message).toMatch(/larger than 64 MiB/);
});

test('a crash shows its error output, its request expires, and no prompt is sent twice', async () => {
  const { core, launch } = await standIn(`
    if (line.includes('Crash')) { console.error('out of memory'); process.exit(3); }
    send({ type: 'control_request', request_id: 'd', request: { subtype: 'can_use_tool', tool_name: 'Bash', tool_use_id: 't', input: { command: 'make' } } });`);
  const session = await launch();
  await session.send('Go');
  await session.request();
  await session.send('Crash');
  await session.reaches('restarting');
  expect(session.current().problem).toMatchObject({
    message: expect.stringContaining('exit code 3'),
    detail: 'out of memory',
  });
  expect(core.pending.all()).toEqual([]);
  expect(await session.decisions()).toEqual(['expired by gatehouse']);
  await session.reaches('idle');
  expect((await session.items('prompt')).map(({ delivery }) => delivery)).toEqual(['unconfirmed', 'unconfirmed']);
});

test('Stop ends an agent that ignores interrupt and SIGTERM, with its detached and re-parented children', async () => {
  const { launch, machine } = await standIn(`
    process.on('SIGTERM', () => {});
    const stubborn = "trap '' TERM HUP; exec tail -f /dev/null";
    require('child_process').spawn('sh', ['-c', 'setsid sh -c "$0" &', stubborn], { detached: true, stdio: 'ignore' });
    require('child_process').spawn('/bin/sh', ['-c', stubborn], { detached: true, stdio: 'ignore', env: { HOME: process.env.HOME } });`);
  const session = await launch();
  await session.send('Go');
  await until(() => machine.processes('tail').length === 2);
  const stopped = session.stop();
  expect(session.current().state).toBe('stopping');
  await stopped;
  expect([session.current().state, machine.processes()]).toEqual(['stopped', []]);
});

test('five crashes open the breaker, even with exit code 0, and Try again closes it', async () => {
  const { core, launch } = await standIn(`reply('Working.'); process.exit(0);`);
  const session = await launch();
  await session.send('Go');
  await until(() => core.supervisor.runner(session.id)?.restartNow() ?? session.current().state === 'failed');
  expect(session.current().problem.message).toMatch(/crashed 5 times/);
  expect(await session.items('reply')).toHaveLength(5);
  await session.resume();
  await session.send('Go');
  await session.reaches('restarting');
});

test('a CLI that is too old is refused with the version needed', async () => {
  await expect((await standIn('', '1.0.3')).launch()).rejects.toThrow(/1\.0\.3 is too old: Gatehouse needs 2\.1\.248/);
});

test('a version that would run shell lines unasked has them switched off, and the person is told', async () => {
  const { launch } = await standIn(`reply(JSON.stringify(flags)); idle();`, '2.1.248');
  const session = await launch();
  await session.turn();
  expect(JSON.parse(await session.text())).toEqual({ disableSkillShellExecution: true });
  expect(await session.items('notice')).toMatchObject([{ message: expect.stringContaining('Shell lines') }]);
});
