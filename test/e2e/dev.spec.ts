import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { copyCheckout, DEV_START_LIMIT_MS, startDev } from '../support/dev-app.ts';
import { isAlive, projectRoot } from '../support/machine.ts';

test.describe('npm run dev', () => {
  test.describe.configure({ timeout: 3 * DEV_START_LIMIT_MS });

  test('shows an edited component without a reload, and has its own data', async ({ machine }) => {
    const checkout = copyCheckout(machine);
    const dev = startDev(machine, checkout.folder);
    const page = await dev.nextWindow();
    const devTools = page
      .context()
      .pages()
      .find((each) => each.url().startsWith('devtools:'));
    await devTools.getByRole('tab', { name: 'Elements' }).waitFor();
    const faults: string[] = [];
    page.on('console', (entry) => entry.type() === 'error' && faults.push(entry.text()));
    await page.keyboard.press('Control+k');
    const palette = page.getByRole('combobox', { name: 'Find anything' });
    await palette.fill('half a thought');
    await page.evaluate(() => (window.sameDocument = true));

    checkout.edit('renderer/App.tsx', (source) => source.replace('className="app"', '$& data-testid="edited"'));
    await expect(page.getByTestId('edited')).toBeVisible();
    await expect(palette).toHaveValue('half a thought');
    expect(await page.evaluate(() => window.sameDocument)).toBe(true);

    // The entry module cannot be swapped in place, so this takes a reload.
    checkout.edit('renderer/main.tsx', (source) => `${source}\ndocument.title = 'Reloaded';\n`);
    await expect(page).toHaveTitle('Reloaded');
    await expect(page.getByRole('main')).toBeVisible();
    expect(faults).toEqual([]);
    expect(dev.output()).not.toMatch(/optimized dependencies changed|process crashed/);

    const profiles = join(machine.home, '.gatehouse-dev');
    const profile = join(profiles, readdirSync(profiles)[0]);
    expect(existsSync(join(profile, 'data', 'gatehouse.db'))).toBe(true);
    expect(JSON.parse(readFileSync(join(profile, 'data', 'settings.json'), 'utf8'))).toEqual({
      worktreeRoot: join(profile, 'worktrees'),
    });
    expect(readdirSync(machine.data), 'GATEHOUSE_HOME is left alone').toEqual(['settings.json']);
    expect(existsSync(join(checkout.folder, 'out'))).toBe(false);

    const second = startDev(machine, checkout.folder);
    expect(await second.exited).toEqual([1, null]);
    await expect.poll(second.output).toContain('already running in this checkout');
  });

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming the fixture installs Claude Code
  test('restarts the app when main or preload changes, and leaves no agent behind', async ({ machine, model }) => {
    const checkout = copyCheckout(machine);
    const dev = startDev(machine, checkout.folder, machine.repo('shop'));
    const first = await dev.nextPage();
    const launch = '[aria-label="Launch shop"]';
    const textOf = (selector: string) => first.run((wanted) => document.querySelector(wanted)?.textContent, selector);
    await expect.poll(() => textOf(launch)).toBeDefined();
    await first.run((wanted) => document.querySelector(wanted).click(), launch);
    await expect.poll(() => textOf('[aria-label="Session state"]')).toBe('Idle');
    const agents = machine.agentProcesses();
    expect(agents).not.toEqual([]);
    expect(machine.processes('', 'NODE_ENV='), "Vite's variables reach no agent").toEqual([]);

    const mistake = '\nconst broken = ;\n';
    checkout.edit('main/desktop/page.ts', (source) => source + mistake);
    await expect.poll(dev.output).toContain('Unexpected token');
    expect(agents.some(isAlive), 'code that does not compile stops nothing').toBe(true);

    checkout.edit('main/desktop/page.ts', (source) => source.replace(mistake, "console.error(new Error('Traced'));\n"));
    await dev.nextPage();
    expect(agents.filter(isAlive)).toEqual([]);
    expect(dev.output()).toMatch(/Error: Traced\n.*main\/desktop\/page\.ts:\d+/);

    checkout.edit('preload/index.ts', (source) => `${source}\nsessionStorage.setItem('preload', 'edited');\n`);
    const third = await dev.nextPage();
    expect(await third.run(() => sessionStorage.getItem('preload'))).toBe('edited');

    dev.child.kill('SIGTERM');
    expect(await dev.exited).toEqual([0, null]);
    expect(dev.output()).not.toContain('did not quit');
    await expect.poll(() => machine.processes()).toEqual([]);
  });
});

test('the built app cannot be pointed at a development server', async ({ machine, model, start }) => {
  Object.assign(machine.env, {
    ELECTRON_RENDERER_URL: model.url,
    DEV_PAGE_ORIGIN: model.url,
    GATEHOUSE_DEV_PORT: new URL(model.url).port,
    NODE_ENV: 'development',
    NODE_ENV_ELECTRON_VITE: 'development',
  });
  const { page, electronApp } = await start();
  expect(page.url()).toBe('gatehouse://app/index.html');
  const loaded = await electronApp.evaluate(async ({ net, Menu, webContents }, url) => {
    const response = await net.fetch(url);
    return {
      policy: response.headers.get('content-security-policy'),
      pages: webContents.getAllWebContents().length,
      hasDevelopMenu: Menu.getApplicationMenu().items.some(({ label }) => label === 'Develop'),
    };
  }, page.url());
  expect(loaded).toEqual({
    policy:
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    pages: 1,
    hasDevelopMenu: false,
  });

  const out = join(projectRoot, 'out');
  const scripts = readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((name) => /\.c?js$/.test(name));
  expect(scripts).toContain(join('main', 'index.js'));
  const forDevelopment = /DEV_PAGE_ORIGIN|ELECTRON_RENDERER_URL|GATEHOUSE_DEV|openDevTools|@vite\/client/;
  expect(scripts.filter((name) => forDevelopment.test(readFileSync(join(out, name), 'utf8')))).toEqual([]);
});
