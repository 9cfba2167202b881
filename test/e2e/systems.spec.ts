import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../support/app.ts';
import { startCompanyNetwork } from '../support/company-network.ts';
import { appEnvironment, electron } from '../support/electron.ts';
import { HUB_KEY, startHub } from '../support/hub.ts';
import { projectRoot, realCli, writeFiles } from '../support/machine.ts';
import { bash } from '../support/model.ts';
import { RELAY_TOKEN, startRelay } from '../support/relay.ts';

const MOD = process.platform === 'darwin' ? 4 : 2;
const ALT = 1;

test('shortcuts work on other layouts, and a notification that fails is made up for', async ({ app, model, repo }) => {
  const devtools = await app.page.context().newCDPSession(app.page);
  async function press(key: string, code: string, modifiers = MOD) {
    for (const type of ['rawKeyDown', 'keyUp'])
      await devtools.send('Input.dispatchKeyEvent', { type, key, code, modifiers });
  }
  await app.electronApp.evaluate(({ app: electronApp, BrowserWindow, Notification }) => {
    globalThis.called = 0;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      this.emit('failed', {}, 'UNErrorDomain error 1');
    };
    BrowserWindow.prototype.isFocused = () => false;
    BrowserWindow.prototype.flashFrame = (on) => (globalThis.called += Number(on));
    if (electronApp.dock) electronApp.dock.bounce = () => globalThis.called++;
  });
  model.replies([bash('touch made')]);
  await app.send('Go');
  await app.armed();
  await expect.poll(() => app.electronApp.evaluate(() => globalThis.called)).toBe(1);

  // Windows sends this for AltGr.
  await press('в', 'KeyD', MOD | ALT);
  await expect(app.approval).toBeVisible();
  await press('в', 'KeyD');
  await expect(app.state).toHaveText('Idle');
  expect(existsSync(join(repo, 'made'))).toBe(false);
  await expect(app.alert).toContainText(/did not show a notification.*UNErrorDomain/);

  await press('б', 'Comma');
  await expect(app.page.getByRole('heading', { name: 'Settings', level: 1 })).toBeVisible();
  await press('&', 'Digit1');
  await expect(app.page.getByRole('heading', { name: 'Overview', level: 1 })).toBeVisible();
  const zoom = () =>
    app.electronApp.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getZoomLevel());
  await press('-', 'Digit6');
  await expect.poll(zoom).toBeCloseTo(-0.5);
  await press('à', 'Digit0');
  await expect.poll(zoom).toBeCloseTo(0);
});

test("a missing agent's file can be chosen, and the doctor follows", async ({ machine, start }) => {
  machine.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = '1';
  const app = await start();
  await app.button('Settings').click();
  const finding = app.page
    .getByRole('region', { name: 'Doctor' })
    .getByRole('listitem')
    .filter({ hasText: /^Claude Code/ });
  await expect(finding).toContainText('Absent');
  const agent = app.page.getByRole('group', { name: 'Claude Code' }).first();
  await agent.getByText('Where we looked').click();
  await expect(agent.getByText(machine.bin)).toBeVisible();

  await app.electronApp.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ filePaths: [file] });
  }, realCli('claude'));
  await app.button('Choose the file of Claude Code').click();
  await expect(agent.getByLabel('Path')).toHaveValue(realCli('claude'));
  await expect(finding).toContainText('not signed in');
  await app.button('Copy the report').click();
  await expect
    .poll(() => app.electronApp.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^warning +Claude Code/m);
});

test("the app and its doctor follow the system's proxy script and authorities", async ({ machine, start }) => {
  test.skip(process.platform !== 'linux', "Only there can variables stand in for the system's settings.");
  const [relay, hub] = await Promise.all([startRelay(machine), startHub()]);
  const company = await startCompanyNetwork(machine.root, { 'relay.corp.test': relay.url, 'hub.corp.test': hub.url });
  const script = createServer((_, response) =>
    response.end(`function FindProxyForURL() { return 'PROXY ${company.proxy}'; }`),
  );
  await once(script.listen(0, '127.0.0.1'), 'listening');
  try {
    machine.env.auto_proxy = `http://127.0.0.1:${script.address().port}/proxy.pac`;
    machine.env.SSL_CERT_DIR = dirname(company.authority);
    machine.settings({ relay: { url: 'relay.corp.test' }, hub: { url: 'hub.corp.test' } });
    writeFiles(machine.data, { 'tokens.json': { relay: { plain: RELAY_TOKEN }, hub: { plain: HUB_KEY } } });
    const app = await start();
    await app.command('Sharing');
    await app.button('Test connection').click();
    await expect.poll(() => [relay.requests.length, hub.got('supervisor.hello').length > 0]).toEqual([1, true]);

    const { stdout } = await promisify(execFile)(electron.binary, [...electron.flags, projectRoot, 'doctor'], {
      env: appEnvironment(machine),
      cwd: machine.home,
    });
    expect(stdout).toContain(`${company.proxy}, from the system's settings`);
    expect(stdout).toMatch(/^ok +Relay .*\nok +Hub /m);
  } finally {
    for (const server of [script, company, relay, hub]) server.close();
  }
});
