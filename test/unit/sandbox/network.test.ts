/** @module-tag slow */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allowBlocked } from '../../../main/actions/sandbox-boundary.ts';
import { ALLOW, DENY, until } from '../../support/core.ts';
import { writeFiles } from '../../support/machine.ts';
import { commandsIn, containedSession, loopbackServer } from '../../support/sandbox.ts';

const FILES = {
  'get.js': `Promise.all(process.argv.slice(2).map((url) => fetch(url).then((response) => response.text(), () => 'failed')))
    .then((texts) => console.log(texts.join()));`,
  'serve.js': `require('http').createServer((_, response) => response.end(process.argv[3]))
    .listen(process.argv[2], '127.0.0.1', () => require('fs').writeFileSync('/tmp/up', ''));`,
};
const serve = (port, text) =>
  `rm -f /tmp/up; node serve.js ${port} ${text} > /dev/null 2>&1 & until [ -e /tmp/up ]; do sleep 0.05; done`;
const portsOf = (session) => until(() => session.current().ports);
const textAt = async (port) => (await fetch(`http://127.0.0.1:${port}`)).text();

/** The user's own proxy stands in for the internet, so that a name needs no look-up. */
async function behindProxy(options = {}) {
  const internet = await loopbackServer();
  return { internet, ...(await containedSession({ files: FILES, env: { HTTP_PROXY: internet.url }, ...options })) };
}
const curl = (url) => `python3 -c "import urllib.request as u; print(u.urlopen('${url}').read().decode())"`;

test('parallel connections to a local service wait for one answer, which can become a rule', async () => {
  const service = await loopbackServer();
  const { core, session, start, result, run } = await containedSession({ files: FILES });
  const command = `node get.js ${service.url}/a ${service.url}/b http://localhost:${service.port}/c`;
  await start(command);
  const request = await session.request();
  expect(request).toMatchObject({
    call: { action: { kind: 'network', host: 'localhost', port: service.port, command } },
    proposals: [`Network(localhost:${service.port})`],
  });
  expect(service.requests).toEqual([]);
  await session.answer({ kind: 'allow', scope: 'always' });
  expect((await result()).stdout).toBe('hello,hello,hello\n');
  expect((await run(command)).stdout).toBe('hello,hello,hello\n');
  const connections = (await core.audit('call')).filter(({ subject }) => subject.action.kind === 'network');
  expect(connections.map(({ decision }) => decision.by)).toEqual(['person', 'rule']);
  expect((await session.items('tool')).map(({ status }) => status)).toEqual(['done', 'done', 'done', 'done']);
});

test('a host that is denied is not reached, the result says so, and its row offers it', async () => {
  const { internet, core, session, answered, run } = await behindProxy();
  const command = curl('http://API.example.com./v1');
  const { request, code, stderr } = await answered(command, DENY);
  expect(request.proposals).toEqual(['Network(api.example.com)']);
  expect(code).toBe(1);
  expect(stderr).toContain('The connection to api.example.com:80 was not allowed.');
  expect(internet.requests).toEqual([]);

  const [{ seq }] = await session.items('tool');
  await allowBlocked(core, { sessionId: session.id, seq, index: 0 });
  expect(internet.requests).toEqual([]);
  expect((await run(command)).stdout).toBe('hello\n');
});

test('Allow once lasts for one command', async () => {
  const { answered } = await behindProxy();
  const command = curl('http://example.com/');
  expect((await answered(`${command}; ${command}`, ALLOW)).stdout).toBe('hello\nhello\n');
  expect((await answered(command, DENY)).code).toBe(1);
});

test('a question ends with the command that gave up on it', async () => {
  const { core, repo, session, start, result } = await behindProxy();
  writeFiles(repo, {
    'impatient.sh': `${curl('http://example.com/')} & until [ -e go ]; do sleep 0.05; done; kill $!`,
  });
  await start('bash impatient.sh');
  await session.request();
  writeFiles(repo, { go: '' });
  await result();
  expect(core.pending.all()).toEqual([]);
  expect(await session.decisions()).toEqual(['allowed by sandbox', 'withdrawn by agent']);
});

test('in Unattended a crossing needs a rule, and Needs you says what was denied', async () => {
  const { session, run } = await behindProxy({
    mode: 'unattended',
    settings: { allowUnattended: true, rules: { allow: ['Network(*.example.org)'] } },
  });
  expect((await run(curl('http://www.example.org/'))).stdout).toBe('hello\n');
  expect(session.current().attention.kind).toBe('finished');
  await run(curl('http://example.com/'));
  expect(session.current().attention).toMatchObject({ kind: 'denied', denials: ['connect to example.com:80'] });
  await run('true');
  expect(session.current().attention.kind).toBe('finished');
});

test('the sandbox has no network but loopback', async () => {
  const { script } = await containedSession();
  expect((await script("sed -n 's/:.*//p' /proc/net/dev | xargs; tail -n +2 /proc/net/route")).stdout).toBe('lo\n');
});

test("two sessions each run a server on one port, which outlives its command and which the person's browser reaches", async () => {
  const { machine, core, agent, session, script, run } = await containedSession({ files: FILES });
  const second = await core.launch(machine.repo('second', FILES));
  await second.reaches('idle');
  const other = commandsIn(core, agent, second);
  await script(serve(4310, 'first'));
  const [first] = await portsOf(session);
  await other.script(serve(4310, 'second'));
  const [next] = await portsOf(second);
  expect([first.inside, next.inside]).toEqual([4310, 4310]);
  expect([await textAt(first.host), await textAt(next.host)]).toEqual(['first', 'second']);
  expect((await run('node get.js http://localhost:4310')).stdout).toBe('first\n');
  expect((await other.run('node get.js http://localhost:4310')).stdout).toBe('second\n');

  await run("pkill -f '^node serve.js'");
  await until(() => session.current().ports === undefined);
  await second.stop();
  await expect(textAt(next.host)).rejects.toThrow();
  expect(second.current().ports).toBeUndefined();
});

test("a server never takes the relay's port, the hub's, or one that a rule names", async () => {
  const { session, script } = await containedSession({
    files: FILES,
    settings: {
      relay: { url: 'http://localhost:4320' },
      hub: { url: 'ws://127.0.0.1:4321' },
      rules: { allow: ['Network(localhost:4322)'] },
    },
  });
  await script(serve(4320, 'mine'));
  const [{ host }] = await portsOf(session);
  expect(host).toBeGreaterThan(4322);
  expect(await textAt(host)).toBe('mine');
});

test("no session's broker can be reached, even where a rule allows all of localhost", async () => {
  const { machine, core, agent, script } = await containedSession({
    settings: { rules: { allow: ['Network(*)', 'Network(localhost)'] } },
  });
  const shims = [agent.entrance.bash];
  await (await core.launch(machine.repo('second'))).reaches('idle');
  shims.push(agent.entrance.bash);
  const service = await loopbackServer();
  const ports = shims.map((shim) => /127\.0\.0\.1\/(\d+)/.exec(readFileSync(shim, 'utf8'))[1]);
  const { stdout } = await script(`
    cat ${shims.join(' ')}
    for port in ${ports.join(' ')}; do (: <> /dev/tcp/127.0.0.1/$port) && echo direct; done
    for port in ${[...ports, service.port].join(' ')}; do
      exec 3<> /dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}
      printf 'CONNECT localhost:%s HTTP/1.1\\r\\n\\r\\n' $port >&3; read -r _ status _ <&3; echo $status
    done`);
  expect(stdout).toBe('403\n403\n200\n');
});
