/** @module-tag slow */
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { argumentsOf } from '../../main/desktop/arguments.ts';
import { startCompanyNetwork } from '../support/company-network.ts';
import { testMachine } from '../support/core.ts';
import { projectRoot, writeFiles } from '../support/machine.ts';
import { loopbackServer } from '../support/sandbox.ts';

const doctor = (machine, args: string[], more = {}) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      [join(projectRoot, 'build', 'gatehouse.mjs'), 'doctor', ...args],
      {
        cwd: machine.home,
        env: {
          ...machine.env,
          GATEHOUSE_HOME: machine.data,
          NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
          ...more,
        },
      },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

test('a new computer passes, is told how to get an agent, and is left as it was', async () => {
  const machine = testMachine();
  const data = join(machine.home, 'not', 'yet');
  const { status, stdout, stderr } = await doctor(machine, [], { GATEHOUSE_HOME: data });
  expect([status, stderr, existsSync(join(data, '..'))], stdout).toEqual([0, '', false]);
  for (const name of ['System', 'git', 'Shell', 'Proxy', 'Certificates', 'Data folder', 'Settings'])
    expect(stdout).toMatch(new RegExp(`^ok +${name} `, 'm'));
  expect(stdout).toMatch(/^absent +Claude Code .*\n +Fix: Install it with `npm install -g.*\n +Looked for claude in:/m);
  expect(stdout).toMatch(/ Sandbox .* Key store /s);
  expect((await doctor(machine, ['--fix'])).status).toBe(3);
});

test.skipIf(process.platform === 'win32')('each fault has its fix, and no password is printed', async () => {
  const machine = testMachine();
  const company = await startCompanyNetwork(machine.root, { 'relay.corp.test': (await loopbackServer()).url });
  onTestFinished(() => company.close());
  machine.script('git', "console.log('git version 2.30.9 (Apple Git-1)')");
  machine.script('claude', 'console.error(`bad key ${process.env.MY_API_KEY}`); process.exit(1)');
  writeFiles(machine.home, { 'empty.pem': '' });
  machine.settings({ relay: { url: 'relay.corp.test' }, hub: { url: 'wss://hub.corp.test' }, colour: 'red' });
  const { status, stdout } = await doctor(machine, ['--json'], {
    HTTPS_PROXY: `http://ann:made-up-password@${company.proxy}`,
    NODE_EXTRA_CA_CERTS: company.authority,
    SSL_CERT_FILE: join(machine.home, 'empty.pem'),
    MY_API_KEY: 'made-up-api-key',
  });
  const findings = JSON.parse(stdout);
  const saying = (state, words) => ({ state, message: expect.stringContaining(words) });
  expect(Object.fromEntries(findings.map((finding) => [finding.name, finding]))).toMatchObject({
    git: saying('failed', '2.31 or later'),
    'Claude Code': { state: 'failed', detail: 'bad key [hidden]' },
    Proxy: saying('ok', `${company.proxy}, from HTTPS_PROXY`),
    Certificates: saying('warning', 'empty.pem'),
    Relay: saying('ok', 'answers'),
    Hub: { state: 'failed', hint: expect.stringContaining('The proxy did not let') },
    Settings: { state: 'warning', detail: expect.stringContaining('colour') },
  });
  expect(findings.filter(({ state, hint }) => state !== 'ok' && !hint)).toEqual([]);
  expect([status, stdout.includes('made-up')]).toEqual([1, false]);
});

test('a folder named doctor still opens', () => {
  const { home } = testMachine();
  expect(argumentsOf('doctor', ['gatehouse', 'doctor'], home, true)).toEqual([]);
  mkdirSync(join(home, 'doctor'));
  expect(argumentsOf('doctor', ['gatehouse', 'doctor'], home, true)).toBeUndefined();
  expect(argumentsOf('doctor', ['gatehouse', 'doctor', '--json'], home, true)).toEqual(['--json']);
});
