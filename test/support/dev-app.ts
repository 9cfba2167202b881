import { chromium, expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from './devtools.ts';
import { appEnvironment, electron } from './electron.ts';
import { type Machine, projectRoot } from './machine.ts';

const SOURCE = [
  ...['build', 'main', 'preload', 'renderer', 'shared'],
  ...['electron.vite.config.ts', 'package.json', 'package-lock.json', 'tsconfig.base.json'],
];
export const DEV_START_LIMIT_MS = 90_000;

/** A copy of the source that a test may edit, with the checkout's dependencies and Electron. */
export function copyCheckout(machine: Machine) {
  const folder = join(machine.root, 'checkout');
  for (const name of SOURCE) cpSync(join(projectRoot, name), join(folder, name), { recursive: true });
  symlinkSync(join(projectRoot, 'node_modules'), join(folder, 'node_modules'));
  // A lock file that is newer than node_modules would make the script install it again.
  utimesSync(join(folder, 'package-lock.json'), 0, 0);
  return {
    folder,
    /** Replaces the file in one step, so that no watcher sees it half written. */
    edit(path: string, change: (source: string) => string) {
      const draft = join(machine.root, 'draft');
      writeFileSync(draft, change(readFileSync(join(folder, path), 'utf8')));
      renameSync(draft, join(folder, path));
    },
  };
}

/** Runs what `npm run dev` runs. The machine ends whatever is left of it. */
export function startDev(machine: Machine, folder: string, ...args: string[]) {
  const child = spawn(process.execPath, ['build/run.mjs', 'dev', '--remote-debugging-port=0', ...args], {
    cwd: folder,
    env: { ...appEnvironment(machine), ELECTRON_OVERRIDE_DIST_PATH: join(electron.binary, '..') },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  let starts = 0;
  const addresses = () => output.match(/ws:\S+\/devtools\/\S+(?=\n)/g) ?? [];

  /** Waits until a page of the latest start has this element. */
  async function pageWith(scheme: string, selector: string) {
    const find = async () => {
      const targets = await (await fetch(`http://${new URL(addresses()[starts - 1]).host}/json/list`)).json();
      return targets.find(({ type, url }) => type === 'page' && url.startsWith(scheme));
    };
    await expect.poll(find, { timeout: DEV_START_LIMIT_MS }).toBeDefined();
    const page = await connect((await find()).webSocketDebuggerUrl);
    // A question fails if the page navigates meanwhile.
    const isThere = () => page.run((wanted) => !!document.querySelector(wanted), selector).catch(() => false);
    await expect.poll(isThere, { timeout: DEV_START_LIMIT_MS }).toBe(true);
    return page;
  }

  /** Waits for the app to start once more, and connects to its page alone. */
  async function nextPage() {
    await expect.poll(() => addresses().length, { timeout: DEV_START_LIMIT_MS }).toBeGreaterThan(starts);
    starts++;
    return pageWith('http:', 'main');
  }

  return {
    child,
    exited: once(child, 'exit'),
    output: () => output,
    nextPage,
    /** The same through Playwright. That attaches to DevTools too, which must have loaded by then. */
    async nextWindow() {
      (await nextPage()).close();
      (await pageWith('devtools:', '.root-view')).close();
      const [context] = (await chromium.connectOverCDP(addresses()[starts - 1])).contexts();
      return context.pages().find((each) => each.url().startsWith('http:'));
    },
  };
}
