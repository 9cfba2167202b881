import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { appEnvironment, electron } from '../support/electron.ts';
import { projectRoot } from '../support/machine.ts';
import { bash } from '../support/model.ts';
import { openTerminal } from '../support/terminal.ts';

const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));

/**
 * Starts the installed app with a new profile, where one call is contained and one is approved to leave, and opens a
 * terminal. Playwright's Electron launcher needs Node's inspector, which a release turns off, so this connects to the
 * window as to a browser.
 */
async function passTwoCalls({ machine, model }, command: string, flags: string[], more = {}) {
  const env = { ...appEnvironment(machine), PATH: `${machine.bin}:${machine.env.PATH}`, ...more };
  const printed = (flag: string) => execFileSync(command, [...flags, flag], { env, encoding: 'utf8', stdio: 'pipe' });
  expect([printed('--version'), printed('--help')]).toEqual([
    `${version}\n`,
    expect.stringContaining('Usage: gatehouse [folder]'),
  ]);

  rmSync(join(machine.data, 'settings.json'));
  const repo = machine.repo('shop', { 'where.sh': 'echo "${GATEHOUSE_SANDBOX:-0}" >> places' }, machine.home);
  const checked = (line: string) =>
    spawnSync(command, [...flags, 'check', line], { env: { ...env, DISPLAY: undefined }, cwd: repo }).status;
  expect([checked('git status'), checked('make deploy')], 'check needs no display').toEqual([0, 2]);

  const child = spawn(command, [...flags, '--remote-debugging-port=0', '.'], { env, cwd: repo });
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  await expect.poll(() => output).toMatch(/ws:\S+\n/);
  const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(output)[0])).contexts();
  await expect.poll(() => context.pages().length).toBe(1);
  const [page] = context.pages();

  model.replies([bash('sh where.sh')], [bash('# outside-sandbox: to compare\nsh where.sh')]);
  await page.getByRole('button', { name: 'Launch shop' }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('Go');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Allow once' }).click();
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('1 file changed');
  expect(readFileSync(join(repo, 'places'), 'utf8'), 'once inside, then once outside').toBe('1\n0\n');

  const terminal = await openTerminal(page);
  await terminal.run('tty');
  await expect(terminal.screen).toContainText('/dev/pts/');
}

test('the tar.gz holds the app alone, and it contains one call and approves another', async ({ machine, model }) => {
  execFileSync('tar', [
    '-xzf',
    join(projectRoot, `dist/gatehouse-${version}-linux-${process.arch}.tar.gz`),
    '--strip-components=1',
    '-C',
    machine.env.TMPDIR,
  ]);
  const binary = join(machine.env.TMPDIR, 'gatehouse');
  const resources = join(machine.env.TMPDIR, 'resources');
  const sizes = readdirSync(resources, { recursive: true }).map((name) => statSync(join(resources, name)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(15e6);
  const packed = listPackage(join(resources, 'app.asar'), { isPack: false });
  expect(
    packed.filter(
      (path) =>
        !/^\/(out|node_modules$|node_modules\/(better-sqlite3|node-pty)|package\.json|LICENSE)/.test(path) ||
        /\.(map|ts|c)$/.test(path),
    ),
  ).toEqual([]);
  expect(packed.filter((path) => path.endsWith('.node')).sort()).toEqual([
    `/node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`,
    '/node_modules/node-pty/build/Release/pty.node',
  ]);
  const fuses = await getCurrentFuseWire(binary);
  const on = (name: string) => String.fromCharCode(fuses[FuseV1Options[name]]) === '1';
  expect(
    ['RunAsNode', 'EnableNodeCliInspectArguments', 'EnableNodeOptionsEnvironmentVariable', 'OnlyLoadAppFromAsar'].map(
      on,
    ),
  ).toEqual([false, false, false, true]);
  await passTwoCalls({ machine, model }, binary, electron.flags);
});

const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' });

const SOURCES = {
  "npm pack's file": ({ root }) =>
    join(root, npm(projectRoot, 'pack', '--pack-destination', root).trim().split('\n').at(-1)),
  'a git URL': (machine) => {
    // A repository of the files as they are now, committed or not.
    const clone = join(machine.root, 'source.git');
    machine.git(machine.root, 'init', '-q', '--bare', clone);
    const git = (...args: string[]) => machine.git(projectRoot, `--git-dir=${clone}`, '--work-tree=.', ...args);
    git('add', '-A');
    git('commit', '-qm', 'Now');
    return `git+file://${clone}`;
  },
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`npm install -g from ${name} gives a command that contains one call and approves another`, async ({
    machine,
    model,
  }) => {
    const prefix = join(machine.root, 'global');
    npm(machine.root, 'install', '--global', `--prefix=${prefix}`, source(machine));
    await passTwoCalls({ machine, model }, join(prefix, 'bin/gatehouse'), [], {
      ELECTRON_OVERRIDE_DIST_PATH: dirname(electron.binary),
    });
  });
}
