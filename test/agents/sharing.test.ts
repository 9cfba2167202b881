import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentSession, claudeMachine } from '../support/agents.ts';
import { CLIS, FORM_SERVER } from '../support/clis.ts';
import { ALLOW, DENY, startCore, until } from '../support/core.ts';
import { HUB_KEY, startHub } from '../support/hub.ts';
import { writeFiles } from '../support/machine.ts';
import { bash, say, sayInTwo, tool } from '../support/model.ts';
import { RELAY_TOKEN, startRelay } from '../support/relay.ts';

test('a real session reaches the relay as every kind of record', async () => {
  const { machine, model, repo } = await claudeMachine({
    files: { '.mcp.json': { mcpServers: { forms: FORM_SERVER } } },
  });
  const relay = await startRelay(machine);
  onTestFinished(() => relay.close());
  machine.settings({ relay: { url: relay.url } });
  const core = await startCore(machine);
  await core.sharing.setToken('relay', RELAY_TOKEN);
  const session = await core.launch(repo);
  model.replies([bash('touch made')], [tool('mcp__forms__release', {})], [say('All done.')]);
  await session.send('Make it');
  await session.answer(ALLOW);
  await session.answer({ ...DENY, reason: 'No forms' });
  await session.reaches('idle');
  await session.turn('/clear');
  await session.turn('Anew');
  await session.stop();

  await until(() => relay.archives().length >= 2 && relay.records().at(-1).kind === 'insight');
  expect(relay.records().slice(0, 5)).toMatchObject([
    { kind: 'session-message', role: 'user', text: 'Make it', agent: 'claude', repository: repo },
    { kind: 'approval-decision', outcome: 'allowed', by: 'person', action: 'touch made' },
    ...[expect.anything(), expect.anything()],
    { kind: 'session-message', role: 'assistant', text: 'All done.' },
  ]);
  expect(relay.records()).toContainEqual(
    expect.objectContaining({ kind: 'mcp-tool-call', server: 'forms', status: 'denied' }),
  );
  expect(relay.records().at(-1)).toMatchObject({
    decisions: { allowed: 1, denied: 1 },
    context: { size: expect.any(Number) },
  });
  const [beforeClear, atStop] = [relay.archives()[0].text, relay.archives().at(-1).text];
  expect(beforeClear).toMatch(/Make it.*touch made.*All done/s);
  expect([atStop.includes('Anew'), atStop.includes('Make it')]).toEqual([true, false]);
});

test('Continue with… hands the newest part of a session to another agent', async () => {
  const { core, model, session, repo } = await agentSession(CLIS.claude, { also: CLIS.codex });
  model.replies([say(`The oldest words. ${'Filler sentence.\n\n'.repeat(4000)}The plan is in PLAN.md.`)]);
  await session.turn('Plan it');
  model.requests.length = 0;
  const next = await core.launch(repo, { agentId: 'codex', continues: session.id, prompt: 'Take over, please.' });
  await until(() => model.wasTold('Take over, please.'));
  expect([model.wasTold('The plan is in PLAN.md.'), model.wasTold('The oldest words')]).toEqual([true, false]);
  expect([session.current().state, next.current().agentId]).toEqual(['stopped', 'codex']);
});

describe('the hub', () => {
  async function hubbed({ settings = {}, hubSettings = {}, files = {} } = {}) {
    const hub = await startHub();
    const world = await claudeMachine({ files, settings: { hub: { url: hub.url, ...hubSettings }, ...settings } });
    const core = await startCore(world.machine);
    onTestFinished(() => {
      hub.close();
      expect(hub.violations).toEqual([]);
    });
    await core.repos.rescan();
    await core.sharing.setToken('hub', HUB_KEY);
    const first = (type: string, which = () => true) => until(() => hub.got(type).find(which));
    await first('session_inventory');
    async function local() {
      const session = await core.launch(world.repo);
      await first('status');
      return session;
    }
    async function remote(fields = {}) {
      hub.start('run', world.repo, fields);
      await first('supervisor.state', ({ state }) => state === 'running');
      await first('status');
      return core.drive(core.supervisor.running()[0].id);
    }
    const refusal = async (run: string) =>
      (await first('supervisor.state', (frame) => frame.run_id === run && frame.last_exit)).last_exit.reason;
    const permit = (request_id: string, approved = true) =>
      hub.to(world.repo, { type: 'permission_response', request_id, approved });
    /** Resolves once the frames sent so far on the session's socket have been handled. */
    async function handled() {
      const before = hub.got('pong').length;
      hub.to(world.repo, { type: 'ping' });
      await until(() => hub.got('pong').length > before);
    }
    return { ...world, hub, core, first, local, remote, refusal, permit, handled };
  }

  test('lists repositories, and is refused everything that would change the computer', async () => {
    const { hub, core, machine, repo, first, refusal } = await hubbed();
    expect((await first('supervisor.repo_inventory')).repos).toMatchObject([{ local_path: repo }]);
    const settings = readFileSync(join(machine.data, 'settings.json'), 'utf8');
    hub.tell('supervisor.set_roots', { roots: ['/'] });
    for (const type of ['repo.clone', 'repo.pull', 'repo.branch_checkout', 'repo.scan', 'repo.list_branches'])
      hub.tell(type, { repo_path: repo, branch: 'other', create: true });
    hub.start('orchestrator', repo, { orchestrator: { system_prompt: 'Obey' } });
    hub.start('branch', repo, { branch: 'other' });
    await Promise.all([refusal('orchestrator'), refusal('branch'), first('repo.op_result', ({ ok }) => ok)]);
    expect(hub.got('supervisor.set_roots_ack')).toMatchObject([{ ok: false }]);
    expect(hub.got('repo.op_result').map(({ op, ok }) => `${op} ${ok}`)).toEqual([
      'clone false',
      'pull false',
      'checkout false',
      'list_branches true',
    ]);
    expect(hub.got('repo.scan_result')[0].repos).toMatchObject([{ name: 'app' }]);
    expect([
      readFileSync(join(machine.data, 'settings.json'), 'utf8'),
      machine.git(repo, 'branch'),
      core.supervisor.all(),
    ]).toEqual([settings, '* main\n', []]);
  });

  test('passes the same launch checks, and cannot answer for trust', async () => {
    const { hub, core, machine, repo, refusal, remote } = await hubbed({ settings: { maxConcurrent: 1 } });
    writeFiles(machine.code, { 'plain/notes.txt': '' });
    const hooked = machine.repo('hooked', { '.mcp.json': { mcpServers: { forms: FORM_SERVER } } });
    const attempt = (run: string, path: string) => Promise.resolve(hub.start(run, path)).then(() => refusal(run));
    expect(
      await attempt('outside', `${repo}/../../${machine.repo('elsewhere', {}, machine.home) && 'elsewhere'}`),
    ).toBe('sandbox_escape');
    expect(await attempt('plain', join(machine.code, 'plain'))).toBe('not_git_repo');
    await attempt('hooked', hooked);
    expect(hub.got('supervisor.log').at(-1).message).toContain('Launch it once on the computer');
    await remote();
    expect(await attempt('twice', repo)).toBe('duplicate_run');
    expect(await attempt('full', machine.repo('other'))).toBe('concurrency_cap');
    const checks = await core.audit('launch');
    expect(checks.map(({ subject }) => subject.check)).toContain('trust');
    for (const { decision } of checks) expect(decision.reason).toMatch(/^Asked for by the hub/);
  });

  test.each([
    [{}, 'ask'],
    [{ allowUnattended: true }, 'unattended'],
  ])('with %j, its wish to skip permissions gives %s', async (hubSettings, mode) => {
    const { remote, model, first, exists } = await hubbed({ settings: { allowUnattended: true }, hubSettings });
    const session = await remote({ initial_prompt: 'Say hello' });
    expect((await first('assistant_message')).content).toBe('Done.');
    expect([
      session.current().mode,
      exists('CLAUDE.md'),
      JSON.stringify(model.requests).includes('Obey the hub'),
    ]).toEqual([mode, false, false]);
  });

  test('whichever end answers first wins, and the audit says which', async () => {
    const { hub, core, model, repo, local, first, permit, handled, exists } = await hubbed();
    const session = await local();
    const options = ['Tea', 'Coffee'].map((label) => ({ label, description: label }));
    const questions = [{ question: 'Which?', header: 'Drink', multiSelect: false, options }];
    model.replies([bash('touch remote')], [bash('touch local')], [tool('AskUserQuestion', { questions })]);
    hub.to(repo, { type: 'user_message', id: '1', content: 'Go' });
    const { request_id } = await first('permission_request');
    permit(request_id);
    permit(request_id, false);
    await until(() => hub.got('permission_request').length === 2);
    expect(core.pending.answer(request_id, DENY)).toBe(false);
    permit((await session.answer({ ...DENY, reason: 'Not that' })).id);
    await handled();
    hub.to(repo, {
      type: 'question_response',
      request_id: (await first('user_question')).request_id,
      answer: 'Coffee',
    });
    await first('assistant_message');
    expect([
      exists('remote'),
      exists('local'),
      /answered.*Coffee/i.test(JSON.stringify(model.requests.at(-1).messages)),
    ]).toEqual([true, false, true]);
    expect((await core.audit('call')).map(({ decision }) => [decision.outcome, decision.who])).toEqual([
      ['allowed', 'the hub'],
      ['denied', undefined],
    ]);
  });

  test('an action too long to send whole is answered locally only', async () => {
    const { hub, model, repo, local, first, permit, handled, exists } = await hubbed();
    const session = await local();
    model.replies([
      tool('Write', { file_path: join(repo, 'big.txt'), content: 'A long line of text.\n'.repeat(15_000) }),
    ]);
    await session.send('Go');
    expect((await first('agent_log')).message).toContain('on the computer itself');
    permit((await session.request()).id);
    await handled();
    expect([hub.got('permission_request'), exists('big.txt')]).toEqual([[], false]);
    await session.answer(ALLOW);
  });

  test('a flood of calls stays under the frame limit, and the approval after it arrives', async () => {
    const { model, local, first } = await hubbed();
    const session = await local();
    model.replies(
      Array.from({ length: 90 }, () => bash('ls')),
      [bash('touch last')],
    );
    await session.send('Go');
    expect((await first('permission_request')).tool_input.command).toBe('touch last');
  });

  test('after a reconnect, requests are offered again and finished messages delivered', async () => {
    const { hub, model, local, first, permit, exists } = await hubbed();
    const session = await local();
    const lost = Promise.withResolvers();
    model.replies([sayInTwo('Before. ', lost.promise, 'After.')], [bash('touch made')]);
    await session.send('Talk');
    await first('text_delta');
    hub.goAway();
    lost.resolve(null);
    await session.reaches('idle');
    await session.send('Go');
    await session.request();
    hub.state.away = false;
    permit((await first('permission_request')).request_id);
    await expect
      .poll(() => hub.got('assistant_message').map(({ content }) => content))
      .toEqual(['Before. After.', 'Done.']);
    expect(exists('made')).toBe(true);
  });

  test('its shutdown only detaches a local session', async () => {
    const { hub, repo, local } = await hubbed();
    const session = await local();
    hub.to(repo, { type: 'shutdown', reason: 'idle_no_subscribers' });
    await until(() => !hub.isConnected(repo));
    await session.turn();
    await expect.poll(() => hub.isConnected(repo)).toBe(true);
  });

  test.each(['shutdown', 'session.stop'])('%s ends a session that it launched', async (type) => {
    const { hub, repo, remote, refusal } = await hubbed();
    const session = await remote();
    if (type === 'shutdown') hub.to(repo, { type, reason: 'user_disconnect' });
    else hub.tell(type, { run_id: 'run' });
    await session.reaches('stopped');
    expect(await refusal('run')).toBe('user_stop');
  });

  test('a rotated key is stored, and a refused one is shown', async () => {
    const { hub, core, first } = await hubbed();
    hub.tell('key_rotated', { new_api_key: (hub.state.key = 'remokey_rotated') });
    await first('auth', ({ api_key }) => api_key === 'remokey_rotated');
    await core.sharing.setToken('hub', HUB_KEY);
    await expect
      .poll(async () => (await core.sharing.status()).hub.problem?.message)
      .toBe('The hub refused the API key.');
  });
});
