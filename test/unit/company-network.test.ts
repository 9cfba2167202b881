import { describe, expect, onTestFinished, test } from 'vitest';
import { networkVariables, systemProxy } from '../../build/system-proxy.mjs';
import { routeTo } from '../../main/process/network.ts';
import { startCompanyNetwork } from '../support/company-network.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { HUB_KEY, startHub } from '../support/hub.ts';
import { writeFiles } from '../support/machine.ts';
import { RELAY_TOKEN, startRelay } from '../support/relay.ts';
import { commandsIn, loopbackServer } from '../support/sandbox.ts';
import { scriptedAgent } from '../support/scripted-agent.ts';

test.each([
  ['https://a.test', { https_proxy: 'p:1' }, 'PROXY s:2', 'http://p:1'],
  ['wss://a.test', { HTTPS_PROXY: '', HTTP_PROXY: ' https://p:1 ' }, '', 'https://p:1'],
  ['http://a.test', { HTTPS_PROXY: 'p:1' }, '', 'direct'],
  ['https://a.test', { all_proxy: 'http://p:1' }, '', 'http://p:1'],
  ['https://a.test', { ALL_PROXY: 'socks5://p:1' }, '', 'unusable'],
  ['https://b.a.test', { HTTPS_PROXY: 'p:1', no_proxy: 'x, .a.test' }, 'PROXY s:2', 'direct'],
  ['https://10.1.2.3', { NO_PROXY: '10.0.0.0/8' }, 'PROXY s:2', 'direct'],
  ['https://localhost', { HTTPS_PROXY: 'p:1' }, 'PROXY s:2', 'direct'],
  ['https://a.test', {}, 'SOCKS5 s:1;HTTPS s:2; DIRECT', 'https://s:2'],
  ['https://a.test', {}, 'DIRECT; PROXY s:2', 'direct'],
  ['https://a.test', {}, 'SOCKS5 s:1', 'unusable'],
])('%s with %j, where the system says "%s", goes %s', async (url, env, system, expected) => {
  const { proxy, unusable } = await routeTo(new URL(url), env, async () => system);
  expect(unusable ? 'unusable' : (proxy?.origin ?? 'direct')).toBe(expected);
});

async function office(variables, { login = undefined, system = false } = {}) {
  const machine = testMachine();
  const [relay, hub] = await Promise.all([startRelay(machine), startHub()]);
  const company = await startCompanyNetwork(
    machine.root,
    { 'relay.corp.test': relay.url, 'hub.corp.test': hub.url },
    login,
  );
  onTestFinished(() => [company, relay, hub].forEach((server) => server.close()));
  // As for an app that the Dock starts, only the shell knows these.
  const exported = Object.entries(variables(company)).map(([name, value]) => `export ${name}='${value}'\n`);
  if (process.platform === 'win32') Object.assign(machine.env, variables(company));
  else writeFiles(machine.home, { '.bash_profile': exported.join('') });
  machine.settings({ relay: { url: 'relay.corp.test' }, hub: { url: 'https://hub.corp.test' } });
  const core = await startCore(machine, { systemProxy: async () => (system ? `PROXY ${company.proxy}` : 'DIRECT') });
  await core.sharing.setToken('relay', RELAY_TOKEN);
  await core.sharing.setToken('hub', HUB_KEY);
  const hubStatus = async () => (await core.sharing.status()).hub;
  return { core, company, relay, hubStatus };
}

describe('the relay and the hub', () => {
  test.each([
    [
      "the shell's proxy, with a password",
      ({ proxy, authority }) => ({ https_proxy: `http://ann:p%40ss@${proxy}`, NODE_EXTRA_CA_CERTS: authority }),
      { login: 'ann:p@ss' },
    ],
    ["the system's proxy", ({ authority }) => ({ SSL_CERT_FILE: authority }), { system: true }],
  ])('are reached through %s', async (_, variables, options) => {
    const { core, company, relay, hubStatus } = await office(variables, options);
    await core.sharing.testRelay();
    await until(async () => (await hubStatus()).state === 'working');
    expect(relay.requests).toMatchObject([{ route: '/v1/ping', bytes: 14 }]);
    expect(new Set(company.tunnels)).toEqual(new Set(['relay.corp.test:443', 'hub.corp.test:443']));
  });

  test.each([
    ['an unknown authority', ({ proxy }) => ({ HTTPS_PROXY: proxy }), undefined, 'NODE_EXTRA_CA_CERTS'],
    [
      'a wrong password',
      ({ proxy }) => ({ HTTPS_PROXY: `http://ann:wrong@${proxy}` }),
      'ann:right',
      'wants a password',
    ],
  ])('get no token past %s, and say what to do', async (_, variables, login, hint) => {
    const { core, relay, hubStatus } = await office(variables, { login });
    const { problem } = await core.sharing.testRelay().catch((error) => error);
    expect(problem.hint).toContain(hint);
    await expect.poll(async () => (await hubStatus()).problem?.hint).toContain(hint);
    expect(JSON.stringify([problem, await hubStatus()])).not.toContain('wrong');
    expect(relay.requests).toEqual([]);
  });
});

test.runIf(process.platform === 'linux')(
  "the sandbox takes each allowed host through the system's proxy for it",
  async () => {
    const machine = testMachine();
    const [east, west, wiki] = await Promise.all([loopbackServer(), loopbackServer(), loopbackServer()]);
    const company = await startCompanyNetwork(machine.root, { 'wiki.corp.test': wiki.url });
    onTestFinished(() => company.close());
    const proxies = { east: `127.0.0.1:${east.port}`, west: `127.0.0.1:${west.port}`, wiki: company.proxy };
    const asked = [];
    async function systemProxy(url) {
      asked.push(url);
      return `PROXY ${proxies[new URL(url).hostname.split('.')[0]]}`;
    }
    machine.settings({
      defaultAgent: 'scripted',
      sandbox: { enabled: true },
      rules: { allow: ['Network(*.corp.test)'], deny: ['Network(secret.test)'] },
    });
    const agent = scriptedAgent();
    const core = await startCore(machine, { adapters: () => [agent.adapter], systemProxy });
    const session = await core.launch(machine.repo('app'));
    await session.reaches('idle');
    const { stdout } = await commandsIn(core, agent, session).script(
      `curl -sZ --parallel-immediate 'http://{east,west}.corp.test/[1-5]' > /dev/null
     curl -s http://secret.test/ > /dev/null
     curl -s --cacert ${company.authority} https://wiki.corp.test/`,
    );
    const hosts = ({ requests }) => requests.map((url) => new URL(url).hostname);
    expect([hosts(east), hosts(west)]).toEqual([Array(5).fill('east.corp.test'), Array(5).fill('west.corp.test')]);
    expect([stdout, asked.at(-1)]).toEqual(['hello', 'https://wiki.corp.test/']);
    expect(asked.join()).not.toContain('secret');
  },
);

describe("the scripts' proxy", () => {
  const mac = (enabled) => `<dictionary> {\n  HTTPSEnable : ${enabled}\n  HTTPSPort : 8080\n  HTTPSProxy : p.test\n}`;
  const gnome =
    (mode) =>
    (...words) =>
      ({ mode, host: "'p.test'", port: '8080' })[words.at(-1)];
  test.each([
    ['darwin', () => mac(1), 'http://p.test:8080'],
    ['darwin', () => mac(0), undefined],
    ['win32', () => 'http://p.test:8080/', 'http://p.test:8080'],
    ['win32', () => 'https://a.test/', undefined],
    ['linux', gnome("'manual'"), 'http://p.test:8080'],
    ['linux', gnome("'none'"), undefined],
    ['linux', () => '', undefined],
  ])('on %s, case %#', (platform, ask, expected) => {
    expect(systemProxy('https://a.test/electron/', platform, ask)).toBe(expected);
  });

  test("is the user's, then npm's, then the system's", () => {
    const proxyOf = (env) => networkVariables('https://a.test', env, () => 'http://system:1').HTTPS_PROXY;
    const npm = { npm_config_https_proxy: 'http://npm:1' };
    expect([{ ...npm, https_proxy: 'own:1' }, npm, {}].map(proxyOf)).toEqual([
      'http://own:1',
      'http://npm:1',
      'http://system:1',
    ]);
  });
});
