import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { isAlive } from '../support/machine.ts';
import { bash, say } from '../support/model.ts';

test('after the app is killed, the next start ends what it left, and one click resumes all', async ({
  machine,
  model,
  repo,
  start,
}) => {
  machine.settings({ allowUnattended: true });
  machine.repo('other');
  const stranger = spawn('tail', ['-f', '/dev/null'], {
    env: { ...machine.env, GATEHOUSE_MARK_another_instance: '1' },
  });
  const app = await start();
  await app.launchFromMenu('other', 'Claude Code', 'Default model', /^Unattended/);
  await app.launch('shop');
  model.replies([bash('touch granted')], [bash('setsid tail -f README.md > /dev/null & wait')]);
  await app.send('Go');
  await app.button('Allow for session').click();
  await expect(app.approval).toContainText('setsid');
  await app.button('Allow once').click();
  await expect.poll(() => machine.processes('tail').length).toBe(2);
  const left = machine.agentProcesses().filter((pid) => pid !== stranger.pid);
  await app.crash();
  expect(left.some(isAlive)).toBe(true);

  const again = await start();
  await expect.poll(() => left.filter(isAlive)).toEqual([]);
  expect(isAlive(stranger.pid)).toBe(true);
  await expect(again.state).toHaveText('Stopped');
  await expect(again.alert).toContainText('2 sessions were running');
  model.replies([bash('touch still-granted')], [say('Finished.')]);
  await again.button('Resume all').click();
  await expect(again.transcript).toContainText('Finished.');
  expect(existsSync(join(repo, 'still-granted'))).toBe(true);
  await again.button(/^Idle New session/).click();
  await expect(again.page.getByRole('main')).toContainText('Unattended');
});

test('a permanent error fails once, and the window offers a way on', async ({ app, machine, model }) => {
  await app.send('Remember the walrus');
  await expect(app.transcript).toContainText('Finished in');
  await app.button('Stop session').click();
  await expect(app.state).toHaveText('Stopped');
  writeFileSync(join(machine.home, '.claude.json'), '{{{');
  await app.send('Go on');
  const trouble = app.page.getByRole('region', { name: 'Trouble' });
  await expect(trouble).toContainText('could not start a session');
  await expect(app.transcript).toContainText('.claude.json is corrupted');

  writeFileSync(join(machine.home, '.claude.json'), '{}');
  await trouble.getByRole('button', { name: 'Continue with…' }).click();
  await app.button('Continue').click();
  await expect.poll(() => JSON.stringify(model.requests.at(-1).messages)).toMatch(/taking over.*Remember the walrus/);
});

test(
  'a crashed agent shows its countdown, and a crashed window comes back with its request',
  { tag: '@provokes-errors' },
  async ({ app, model, machine, repo }) => {
    model.replies([bash('touch first')], [bash('touch second')]);
    await app.send('Go');
    await app.approval.waitFor();
    machine.kill(machine.agentProcesses());
    await expect(app.page.getByRole('region', { name: 'Trouble' })).toContainText(/Restarting in \d s/);
    await expect(app.approval).toContainText('touch second');

    // Playwright gives up on a page that has crashed, so the new one is reached through main.
    const inPage = (code: string) =>
      app.electronApp.evaluate(
        ({ BrowserWindow }, script) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(script),
        code,
      );
    await app.electronApp.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      return new Promise((resolve) => webContents.once('did-finish-load', () => resolve(null)));
    });
    await expect
      .poll(() => inPage("document.querySelector('dialog:has([data-shortcut=enter][aria-disabled=false])')?.innerText"))
      .toContain('touch second');
    await inPage("document.querySelector('[data-shortcut=enter]').click()");
    await expect.poll(() => existsSync(join(repo, 'second'))).toBe(true);
  },
);

test('without a tray, closing the window asks; Quit says what is running; work keeps the machine awake', async ({
  app,
  model,
  repo,
  machine,
}) => {
  const { electronApp } = app;
  await electronApp.evaluate(({ powerSaveBlocker }) => {
    const start = powerSaveBlocker.start.bind(powerSaveBlocker);
    powerSaveBlocker.start = (type) => (globalThis.blocker = start(type));
  });
  model.replies([bash('touch later')]);
  await app.send('Tidy the shop');
  await app.approval.waitFor();
  await expect
    .poll(() =>
      electronApp.evaluate(
        ({ powerSaveBlocker }) => globalThis.blocker !== undefined && !powerSaveBlocker.isStarted(globalThis.blocker),
      ),
    )
    .toBe(true);

  await app.answerDialogs('Cancel');
  await electronApp.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items[0].submenu.items.find(({ label }) => label === 'Quit')
      .click(),
  );
  await expect
    .poll(() => electronApp.evaluate(() => globalThis.asked?.detail))
    .toContain('shop: Tidy the shop (waiting)');

  await app.answerDialogs('Keep running');
  await Promise.all([
    app.page.waitForEvent('close'),
    electronApp.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
  ]);
  expect(machine.agentProcesses()).not.toEqual([]);
  const [page] = await Promise.all([
    electronApp.waitForEvent('window'),
    electronApp.evaluate(({ app }) => app.emit('activate')),
  ]);
  await page.getByRole('button', { name: 'Allow once' }).click();
  await expect.poll(() => existsSync(join(repo, 'later'))).toBe(true);
});

test('the debug log has raw events with their session, and neither it nor the diagnostics has a key', async ({
  machine,
  model,
  repo,
  start,
}) => {
  machine.settings({ debugLog: true, agents: { claude: { env: { DEPLOY_TOKEN: 'plain-words-only' } } } });
  model.replies([bash(`echo $DEPLOY_TOKEN $ANTHROPIC_API_KEY ghp_${'a'.repeat(30)} password=opensesame`)]);
  const app = await start();
  await app.launch(repo.split('/').at(-1));
  await app.send('Go');
  await app.button('Allow once').click();
  await expect(app.state).toHaveText('Idle');
  await app.saveDialogsTo(machine.root);
  await app.button('Settings').click();
  await app.button('Export diagnostics').click();
  await expect(app.page.getByRole('main')).toContainText('Saved to');
  for (const file of [join(machine.data, 'logs/main.log'), join(machine.root, 'gatehouse-diagnostics.txt')]) {
    expect(readFileSync(file, 'utf8')).toMatch(
      /^\[\d{4}-.*\[debug\] \[[\w-]{36}\] Claude Code: \{"type":"user".*\[hidden\]/m,
    );
    expect(readFileSync(file, 'utf8').match(/.{0,60}(plain-words-only|sk-ant-made-up|ghp_a|opensesame)/g)).toBeNull();
  }
});
