import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { projectRoot, writeFiles } from '../support/machine.ts';

test('the page is confined', { tag: '@provokes-errors' }, async ({ start, model }) => {
  const { page, electronApp } = await start();
  const outcomes = await page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return {
      node: typeof require + typeof process,
      inlineScript: 'ran' in window,
      popUp: window.open(url),
      network: await fetch(`${url}/v1/messages`, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      notifications: await Notification.requestPermission(),
    };
  }, model.url);
  expect(outcomes).toEqual({
    node: 'undefinedundefined',
    inlineScript: false,
    popUp: null,
    network: false,
    notifications: 'denied',
  });

  await electronApp.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    globalThis.stopped = new Promise((resolve) =>
      webContents.on('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  });
  await page.evaluate((url) => void (location.href = url), model.url);
  expect(await electronApp.evaluate(() => globalThis.stopped)).toBe(true);
  expect(
    await electronApp.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    ),
  ).toMatchObject({ sandbox: true, contextIsolation: true });
});

test("a call's arguments and sender are checked", async ({ start }) => {
  const { page, electronApp } = await start();
  const calls = [
    ['openLink', 'file:///etc/passwd'],
    ['send', { sessionId: 7 }],
    ['constructor'],
    ['answer', { requestId: 'none', answer: { kind: 'deny' } }],
  ];
  const results = await page.evaluate(
    (all) => Promise.all(all.map(([method, input]) => window.gatehouse.call(method, input))),
    calls,
  );
  expect(results).toMatchObject([{ ok: false }, { ok: false }, { ok: false }, { ok: true, value: false }]);

  const fromStranger = await electronApp.evaluate(
    async ({ BrowserWindow }, preload) => {
      const stranger = new BrowserWindow({ show: false, webPreferences: { preload } });
      await stranger.loadURL('about:blank');
      return stranger.webContents.executeJavaScript("gatehouse.call('snapshot')");
    },
    join(projectRoot, 'out/preload/index.cjs'),
  );
  expect(fromStranger).toEqual({ ok: false, problem: { message: 'This page may not call Gatehouse.' } });
});

test('the data folder is private, and the database is in WAL mode', async ({ machine, start }) => {
  await start();
  expect([machine.data, join(machine.data, 'gatehouse.db')].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  expect(query(machine, 'PRAGMA journal_mode')).toEqual([['wal']]);
});

test('the settings screen keeps comments, and reports a broken file without touching it', async ({
  machine,
  start,
}) => {
  const file = join(machine.data, 'settings.json');
  writeFiles(machine.data, { 'settings.json': '\uFEFF{\r\n  // mine\r\n  "wallpaper": "plaid",\r\n}\r\n' });
  const app = await start();
  await expect(app.alert).toContainText('wallpaper');
  await app.button('Dismiss').click();
  await app.button('Settings').click();
  const unattended = app.page.getByRole('switch', { name: 'Allow Unattended mode' });
  await unattended.click();
  await expect(unattended).toBeChecked();
  expect(readFileSync(file, 'utf8')).toBe(
    '\uFEFF{\r\n  // mine\r\n  "wallpaper": "plaid",\r\n  "allowUnattended": true,\r\n}\r\n',
  );

  await app.page.getByLabel('Most sessions at once').fill('0');
  await app.page.keyboard.press('Enter');
  await expect(app.alert).toContainText(/Not saved.*maxConcurrent/);

  const broken = '{\n  "allowUnattended": true\n  "requireGit": false\n}';
  writeFiles(machine.data, { 'settings.json': broken });
  await expect(app.alert.first()).toContainText('settings.json, line 3: a comma is missing');
  await expect(unattended).not.toBeChecked();
  await expect(unattended).toBeDisabled();
  expect(readFileSync(file, 'utf8')).toBe(broken);
});
