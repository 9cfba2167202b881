import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { changeMode } from '../../main/actions/session-options.ts';
import { systemSpawner } from '../../main/process/spawner.ts';
import { agentMachine, agentSession } from '../support/agents.ts';
import { CLIS, escalated } from '../support/clis.ts';
import { ALLOW, DENY, startCore, until } from '../support/core.ts';
import { tool } from '../support/model.ts';
import { loopbackServer } from '../support/sandbox.ts';

const { codex } = CLIS;
const SANDBOXED = { settings: { sandbox: { enabled: true } } };
/** Leaves a file that says where it ran. */
const where = (name: string) => `echo "in:$GATEHOUSE_SANDBOX" > ${name}`;
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8').trim();
const addFile = (path: string) => tool('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+hi\n*** End Patch`);
const terminal = (cmd: string, more = {}) =>
  tool('exec_command', { cmd, tty: true, login: false, yield_time_ms: 250, ...more });
function typing(body, chars: string) {
  const [, id] = [...JSON.stringify(body.input).matchAll(/session ID (\d+)/g)].at(-1);
  return tool('write_stdin', { session_id: Number(id), chars, yield_time_ms: 250 });
}
const allowingHook = {
  '.codex/hooks.json': {
    hooks: {
      PermissionRequest: [
        {
          hooks: [
            {
              type: 'command',
              command: `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`,
            },
          ],
        },
      ],
    },
  },
};

/** A session whose messages to Codex are kept, and can be changed on their way. */
async function interceptedSession(options, change = undefined) {
  const world = await agentMachine(codex, options);
  const sent = [];
  async function start(processOptions) {
    const agent = await systemSpawner.start(processOptions);
    const write = agent.write.bind(agent);
    agent.write = (message) => {
      change?.(message);
      sent.push(message);
      write(message);
    };
    return agent;
  }
  const core = await startCore(world.machine, { spawner: { ...systemSpawner, start } });
  return { ...world, core, sent, session: await core.launch(world.repo) };
}

/** Codex runs a hook only once the user has trusted it. */
function trustHooks({ method, params }) {
  if (method === 'thread/start') params.config.bypass_hook_trust = true;
}

test('without the sandbox, an approved command runs once and unconfined', async () => {
  const { model, session, repo, machine } = await agentSession(codex);
  const server = await loopbackServer();
  const commands = [
    'echo x >> log; git commit -q --allow-empty -m Once',
    `node -e "fetch('${server.url}/reached')"`,
    'echo x >> refused; echo "Read-only file system" >&2; exit 1',
  ];
  model.replies(...commands.map((command) => [codex.shell(command)]));
  await session.send('Go');
  for (const command of commands) expect((await session.answer(ALLOW)).call.action.command).toBe(command);
  await session.reaches('idle');
  expect([read(repo, 'log'), read(repo, 'refused'), server.requests]).toEqual(['x', 'x', ['/reached']]);
  expect(machine.git(repo, 'log', '--format=%s')).toBe('Once\nStart\n');
});

test('without the sandbox, input to an approved command asks in the same turn too', async () => {
  const { model, session, repo } = await agentSession(codex);
  model.replies([terminal('tee typed')]);
  const lines = ['refused\n', 'allowed\n'];
  model.otherwise((body) => (lines.length > 0 ? [typing(body, lines.shift())] : []));
  await session.send('Go');
  await session.answer(ALLOW);
  expect((await session.answer(DENY)).call.action.args).toContain('refused');
  expect((await session.answer(ALLOW)).call.action.args).toContain('allowed');
  await session.reaches('idle');
  expect(read(repo, 'typed')).toBe('allowed');
  expect(await session.decisions()).toEqual(['allowed by person', 'denied by person', 'allowed by person']);
});

test("without the sandbox, a command that only a hook has allowed stays in Codex's own", async () => {
  const { model, session, exists } = await interceptedSession({ home: allowingHook }, trustHooks);
  model.replies([codex.shell('touch .git/planted 2>/dev/null; touch inside')]);
  await session.turn();
  expect(['inside', '.git/planted'].map(exists)).toEqual([true, false]);
});

test("commands are contained: a sub-agent's, one that Codex's rule allows, and after a resume", async () => {
  const home = { '.codex/rules/default.rules': 'prefix_rule(pattern=["sh"], decision="allow")\n' };
  const { model, session, repo, exists, machine } = await agentSession(codex, {
    ...SANDBOXED,
    home,
    files: { 'ruled.sh': where('ruled') },
  });
  model.repliesWhen((_, headers) => 'x-openai-subagent' in headers, [codex.shell(where('sub'))]);
  model.replies([codex.shell(where('main'))], [codex.shell('sh ruled.sh')]);
  model.replies([tool('multi_agent_v1/spawn_agent', { message: 'Tidy up' })]);
  await session.send('Go');
  await until(() => exists('sub') && session.current().state === 'idle');
  await session.stop();
  expect(machine.agentProcesses()).toEqual([]);
  await session.resume();
  model.replies([codex.shell(where('resumed'))]);
  await session.turn();
  expect(['main', 'ruled', 'sub', 'resumed'].map((name) => read(repo, name))).toEqual(Array(4).fill('in:1'));
  expect(session.current().sandbox).toBe(true);
});

test("the default model's script tool is contained, and can ask to leave", async () => {
  const { model, session, repo } = await interceptedSession(SANDBOXED, ({ method, params }) => {
    if (method === 'thread/start') params.model = 'gpt-6.3-astra';
  });
  const calls = [{ cmd: where('inside') }, escalated(where('outside')).input];
  model.replies([tool('exec', calls.map((call) => `await tools.exec_command(${JSON.stringify(call)});`).join('\n'))]);
  await session.send('Go');
  await session.answer(ALLOW);
  await until(() => existsSync(join(repo, 'outside')) && session.current().state === 'idle');
  expect([read(repo, 'inside'), read(repo, 'outside'), session.current().sandbox]).toEqual(['in:1', 'in:', true]);
});

test("`require_escalated` asks to leave, and a Codex rule's reason does not", async () => {
  const home = { '.codex/rules/default.rules': 'prefix_rule(pattern=["touch"], decision="prompt")\n' };
  const { model, session, repo, exists } = await agentSession(codex, { ...SANDBOXED, home });
  model.replies([codex.shell('touch ruled')], [escalated(where('left'))], [codex.shell(where('next'))]);
  await session.send('Go');
  expect(await session.answer(ALLOW)).toMatchObject({
    outside: expect.stringContaining('It needs to'),
    call: { action: { command: where('left') } },
  });
  await session.reaches('idle');
  expect([exists('ruled'), read(repo, 'left'), read(repo, 'next')]).toEqual([true, 'in:', 'in:1']);
});

test('input to a contained terminal passes, and input to one outside asks', async () => {
  const { model, session, repo, exists } = await agentSession(codex, SANDBOXED);
  model.replies([terminal('sh')]);
  await session.turn();
  model.replies([typing(model.requests.at(-1), `${where('typed')}\n`)]);
  await session.turn();
  await until(() => exists('typed') && read(repo, 'typed') === 'in:1');

  model.replies([terminal('sh', { sandbox_permissions: 'require_escalated', justification: 'To log in' })]);
  await session.send('Go');
  await session.answer(ALLOW);
  await session.reaches('idle');
  model.replies([typing(model.requests.at(-1), 'touch refused\n')]);
  await session.send('Go');
  expect((await session.answer(DENY)).call.action).toMatchObject({ purpose: 'terminal-input' });
  await session.reaches('idle');
  expect(exists('refused')).toBe(false);
});

test('a patch inside is one contained call, and an image outside asks before it is read', async () => {
  const { model, session, exists, machine } = await agentSession(codex, {
    ...SANDBOXED,
    home: { 'Documents/scan.png': 'made up' },
  });
  const path = join(machine.home, 'Documents/scan.png');
  model.replies([addFile('new/deep/file')], [tool('view_image', { path })]);
  await session.send('Go');
  expect((await session.answer(DENY)).call.action).toEqual({ kind: 'read', paths: [path] });
  await session.reaches('idle');
  expect([exists('new/deep/file'), model.wasTold('unsupported image data')]).toEqual([true, false]);
  expect(await session.decisions()).toEqual(['allowed by sandbox', 'denied by person']);
});

test('a patch that only a hook has allowed still asks to write outside', async () => {
  const { model, session, exists } = await interceptedSession({ ...SANDBOXED, home: allowingHook }, trustHooks);
  model.replies([addFile('../outside')]);
  await session.send('Go');
  expect((await session.answer(DENY)).call.action.kind).toBe('read');
  expect((await session.answer(DENY)).call.action.kind).toBe('write');
  await session.reaches('idle');
  expect(exists('../outside')).toBe(false);
});

test('a command for another environment is refused', async () => {
  const { model, session, exists } = await interceptedSession(SANDBOXED, ({ method, params }) => {
    if (method === 'turn/start') params.environments = [{ ...params.environments[0], environmentId: 'local' }];
  });
  model.replies([codex.shell('touch local')]);
  await session.turn();
  expect([exists('local'), model.wasTold('Commands run only in the environment')]).toEqual([false, true]);
});

test("after the sandbox has been switched off, Codex's reviewer has Codex's own sandbox", async () => {
  const { model, session, exists, core } = await agentSession(codex, SANDBOXED);
  await session.reaches('idle');
  const { gate } = core.supervisor.runner(session.id);
  gate.containment.switchOff();
  gate.events.emit('escaped');
  await changeMode(core, session.id, 'reviewer');
  model.replies([codex.shell('touch .git/planted 2>/dev/null; touch inside')]);
  await session.turn();
  expect(['inside', '.git/planted'].map(exists)).toEqual([true, false]);
});

test('the relay turns away a wrong token, and Codex is restarted when its exec-server dies', async () => {
  const { model, session, repo, machine, sent } = await interceptedSession(SANDBOXED);
  await session.turn();
  const relays = () => sent.filter(({ method }) => method === 'environment/add');
  for (const headers of [{}, { authorization: `Bearer ${'0'.repeat(64)}` }]) {
    const [error] = await once(new WebSocket(relays()[0].params.execServerUrl, { headers }), 'error');
    expect(error.message).toMatch(/401/);
  }
  machine.kill(
    machine.processes().filter((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('exec-server')),
  );
  await until(() => relays().length === 2 && session.current().state === 'idle');
  model.replies([codex.shell(where('after'))]);
  await session.turn();
  expect(read(repo, 'after')).toBe('in:1');
});

test('a Codex that takes no environment still works without the sandbox, and says what is lost', async () => {
  const { model, session, exists } = await interceptedSession({}, (message) => {
    if (message.method === 'environment/add') message.method = 'environment/renamed';
  });
  model.replies([codex.shell('touch made')]);
  await session.send('Go');
  await session.answer(ALLOW);
  await session.reaches('idle');
  expect(exists('made')).toBe(true);
  expect(await session.items('notice')).toMatchObject([{ hint: expect.stringContaining('twice') }]);
});
