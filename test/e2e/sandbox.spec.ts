import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { expect, test } from '../support/app.ts';
import { CLIS } from '../support/clis.ts';
import { startService } from '../support/local-service.ts';
import { writeFiles } from '../support/machine.ts';
import { bash, sayInTwo, tool } from '../support/model.ts';
import { finishedTurns } from '../support/turns.ts';

const ENABLED = { sandbox: { enabled: true } };
/** Writes `inside` or `outside` to a file. */
const whereAmI = (file: string) => `node where.js ${file}`;
const WHERE = {
  'where.js': `require('fs').appendFileSync(process.argv[2], process.env.GATEHOUSE_SANDBOX ? 'inside' : 'outside');`,
};

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const settingsOf = (machine) => JSON.parse(read(machine.data, 'settings.json'));

test('a new profile that just goes on is contained, and sees its boundary', async ({ machine, model, start }) => {
  rmSync(join(machine.data, 'settings.json'));
  const secrets = ['.ssh', '.aws', '.kube', '.gnupg', '.azure', '.mozilla', 'Desktop', 'Documents'];
  writeFiles(machine.home, Object.fromEntries(secrets.map((name) => [`${name}/secret`, 'x'])));
  const repo = machine.repo('shop', WHERE);
  const app = await start(repo);
  await expect(app.page.getByRole('checkbox', { name: 'Run agents in the sandbox' })).toBeChecked();
  await app.launch('shop');
  model.replies([bash(whereAmI('ran'))]);
  await app.send('Go');
  await finishedTurns(app, 1);
  expect([read(repo, 'ran'), settingsOf(machine)]).toEqual(['inside', ENABLED]);
  await expect(app.button(/^Run node where/)).toContainText('Contained');

  await app.button('Boundary: Sandboxed').click();
  const part = (name: string) => app.page.getByRole('dialog').getByRole('group', { name, exact: true });
  await expect(part('Writable')).toContainText('~/code/shop');
  await expect(part('Protected')).toContainText('.git/config');
  await expect(part('Hidden')).toContainText('~/.aws');
  await expect(part('Hidden')).not.toContainText('~/Documents');
  await part('Hidden').getByRole('button').click();
  await expect(part('Hidden')).toContainText('~/Documents');
});

test('a computer without the sandbox says how to get it, and the offer can be unticked', async ({ machine, start }) => {
  rmSync(join(machine.data, 'settings.json'));
  for (const name of readdirSync('/usr/bin').filter((each) => each !== 'bwrap' && each !== 'node'))
    symlinkSync(join('/usr/bin', name), join(machine.bin, name));
  machine.env.PATH = machine.bin;
  writeFiles(machine.home, { '.profile': `export PATH="${machine.bin}"\n` });
  const app = await start();
  const offer = app.page.getByRole('group', { name: 'Sandbox' });
  await expect(offer).toContainText('sudo apt-get install bubblewrap');
  expect(existsSync(join(machine.data, 'settings.json'))).toBe(false);

  symlinkSync(which.sync('bwrap'), join(machine.bin, 'bwrap'));
  await offer.getByRole('button', { name: 'Check again' }).click();
  await expect(offer.getByRole('checkbox')).toBeChecked();
  await offer.getByRole('checkbox').uncheck();
  await expect.poll(() => settingsOf(machine)).toEqual({ sandbox: { enabled: false } });
});

test('an existing profile takes it up from an approval, and a session switches it off once idle', async ({
  machine,
  model,
  start,
}) => {
  const repo = machine.repo('shop', WHERE);
  const app = await start();
  await expect(app.page.getByRole('checkbox', { name: 'Run agents in the sandbox' })).not.toBeChecked();
  await app.launch('shop');
  await expect(app.button('Boundary: No sandbox')).toBeVisible();
  const finish = Promise.withResolvers();
  model.replies([bash(whereAmI('first'))], [bash(whereAmI('first'))], [sayInTwo('Nearly ', finish.promise, 'done.')]);
  await app.send('Go');
  await expect(app.approval).toContainText('In the sandbox, this would run without asking');
  await app.button('Use the sandbox').click();
  await expect(app.transcript).toContainText('Nearly');
  expect([read(repo, 'first'), settingsOf(machine).sandbox]).toEqual(['inside', { enabled: true }]);

  const toggle = app.page.getByRole('switch', { name: 'Sandbox' });
  await toggle.click();
  await expect(app.page.getByRole('dialog')).toContainText('once it is idle, and ends its background commands');
  await app.button('Switch off').click();
  await expect(app.button('Boundary: Sandboxed until idle')).toBeVisible();
  await expect(toggle).toContainText('off once idle');
  finish.resolve(null);
  await expect(app.button('Boundary: No sandbox')).toBeVisible();
  model.replies([bash(whereAmI('second'))]);
  await app.send('Again');
  await app.button('Allow once').click();
  await expect.poll(() => existsSync(join(repo, 'second')) && read(repo, 'second')).toBe('outside');
});

test('crossings ask, blocked ones can be allowed later, and the log tells them apart', async ({
  machine,
  model,
  start,
}) => {
  machine.settings(ENABLED);
  mkdirSync(join(machine.home, 'exports'));
  const service = await startService();
  const { address } = service;
  const repo = machine.repo('shop', {
    ...WHERE,
    'sync.sh': `curl -sS http://${address}/\necho saved > ~/exports/report`,
  });
  const app = await start();
  await app.launch('shop');
  model.replies([tool('Bash', { command: whereAmI('left'), dangerouslyDisableSandbox: true })], [bash('sh sync.sh')]);
  await app.send('Go');
  await expect(app.approval).toContainText(/Outside the sandbox.*asks to leave/);
  await app.button('Allow once').click();
  await expect(app.approval).toContainText(`sh sync.sh wants to connect to a service on this computer (${address})`);
  await expect(app.button('Always allow')).toContainText(`connections to ${address.replace(':', ' on port ')}`);
  await app.button('Deny').click();
  await finishedTurns(app, 1);
  expect(read(repo, 'left')).toBe('outside');
  await expect(app.button(/^Run node where/)).toContainText('Outside the sandbox');

  for (const kind of ['host', 'folder']) await app.button(`Allow this ${kind}`).click();
  await expect(app.transcript.getByText('It is allowed now')).toHaveCount(2);
  expect([service.requests, readdirSync(join(machine.home, 'exports'))]).toEqual([0, []]);
  expect(settingsOf(machine)).toMatchObject({
    sandbox: { writable: ['~/exports'] },
    repoRules: { [repo]: { allow: [`Network(${address})`] } },
  });
  model.replies([bash('sh sync.sh')]);
  await app.send('Retry');
  await finishedTurns(app, 2);
  await app.button('Ran 1 command, connected to 1 host').click();
  await expect(app.transcript).toContainText(`Allowed by Network(${address})`);
  expect([service.requests, read(machine.home, 'exports/report')]).toEqual([1, 'saved\n']);

  await app.button('Audit log').click();
  const entries = app.page.getByRole('group', { name: 'Entries' }).getByRole('button');
  for (const [choice, rows] of Object.entries({
    Contained: [/sync.sh.*Contained/, /sync.sh.*Contained/],
    'Outside the sandbox': [/where.js.*Outside the sandbox/],
    Connections: [/connect to localhost.*Allowed/, /connect to localhost.*Denied/],
  })) {
    await app.page.getByLabel('Sandbox').selectOption(choice);
    await expect(entries).toHaveText(rows);
  }
});

test("a server's link leads to the host's port, and an unattended turn reports its denial", async ({
  machine,
  model,
  start,
}) => {
  // A port that a rule names is never taken for a server, so the host's port differs.
  const inside = 47_310;
  machine.settings({ allowUnattended: true, rules: { ask: [`Network(localhost:${inside})`] } });
  machine.repo('shop', {
    'serve.js': `require('http').createServer((_, response) => response.end('the shop')).listen(${inside});`,
  });
  const app = await start();
  await app.button('Options for shop').click();
  await app.page.getByRole('menuitemcheckbox', { name: /^Sandbox/ }).click();
  await app.page.getByRole('menuitemradio', { name: /^Unattended/ }).click();
  await app.page.getByRole('menuitem', { name: 'Claude Code', exact: true }).click();
  await app.page.getByRole('menuitem', { name: 'Default model' }).click();
  const finish = Promise.withResolvers();
  model.replies(
    [tool('Bash', { command: 'node serve.js', run_in_background: true })],
    [bash('git push origin main')],
    [sayInTwo('Serving. ', finish.promise, 'Done.')],
  );
  await app.send('Go');

  await app.electronApp.evaluate(({ shell, BrowserWindow, Notification }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url);
    BrowserWindow.prototype.isFocused = () => false;
    Notification.prototype.show = function () {
      globalThis.notified = this.body;
    };
  });
  const servers = app.page.getByRole('region', { name: 'Servers' });
  await expect(servers).toContainText(`port ${inside} in the sandbox`);
  await servers.getByRole('link').click();
  const opened = () => app.electronApp.evaluate(() => globalThis.opened);
  await expect.poll(opened).toMatch(/^http:\/\/localhost:\d+\/$/);
  expect(await (await fetch(await opened())).text()).toBe('the shop');

  await app.button('Settings').click();
  finish.resolve(null);
  await expect(app.needsYou).toContainText('Denied: git push origin main');
  await expect.poll(() => app.electronApp.evaluate(() => globalThis.notified)).toBe('Denied: git push');
});

test('Settings change the boundary, and the rule tester follows them', async ({ machine, start }) => {
  machine.repo('shop');
  const app = await start();
  const { page } = app;
  async function tried(command: string) {
    await app.button('Rules').click();
    await page.getByRole('textbox', { name: 'Command' }).fill(command);
    return page.getByRole('status');
  }
  await expect(await tried('make build')).toContainText('Would ask you');

  await app.button('Settings').click();
  await expect(page.getByRole('region', { name: 'Sandbox' })).toContainText('Works on this computer');
  await page.getByRole('switch', { name: 'Start new sessions in the sandbox' }).click();
  for (const [name, entry] of [
    ['Hidden folders', '~/private'],
    ['Passed variables', 'NPM_TOKEN'],
    ['Writable folders', '~/old'],
    ['Writable folders', '~/scratch'],
  ]) {
    await page.getByRole('textbox', { name }).fill(entry);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('textbox', { name })).toBeEmpty();
  }
  await app.button('Remove ~/old').click();
  await page.getByRole('textbox', { name: 'Writable folders' }).fill('~');
  await page.keyboard.press('Enter');
  await expect(app.alert).toContainText('all of your home folder');
  await expect
    .poll(() => settingsOf(machine).sandbox)
    .toEqual({ enabled: true, hidden: ['~/private'], env: ['NPM_TOKEN'], writable: ['~/scratch'] });

  await expect(await tried('make build')).toContainText(/Would run.*Contained/);
  await expect(await tried('git push')).toContainText(/Would ask you.*Outside the sandbox/);
});

// Each process that the app starts is handed Chromium's sockets and caches, and Copilot passes them on.
test("none of the app's open files reaches a command, or the sandbox's helpers", async ({ machine, model, start }) => {
  CLIS.copilot.install(machine, model.url);
  machine.settings({ ...ENABLED, defaultAgent: 'copilot' });
  const repo = machine.repo('shop', { 'list.sh': 'exec ls /proc/self/fd > open' });
  const app = await start();
  await app.launch('shop');
  model.replies([CLIS.copilot.shell('sh list.sh')]);
  await app.send('Go');
  await finishedTurns(app, 1);
  expect(read(repo, 'open'), 'the last is the listing itself').toBe('0\n1\n2\n3\n');

  // Forwarders come and go with this computer's ports.
  const listing = (pid: number) => spawnSync('ls', ['-l', `/proc/${pid}/exe`, `/proc/${pid}/fd`]).stdout.toString();
  const helpers = machine
    .agentProcesses()
    .map(listing)
    .filter((text) => /exe -> \S+\/(socat|bwrap)/.test(text));
  expect(helpers.length).toBeGreaterThan(1);
  expect(helpers.filter((text) => text.includes(machine.data))).toEqual([]);
});
