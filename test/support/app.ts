import { test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import Sqlite from 'better-sqlite3';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import { CLIS } from './clis.ts';
import { appEnvironment, electron } from './electron.ts';
import { launchElectron } from './launch-electron.ts';
import { startModel } from './model.ts';
import { createMachine, type Machine, projectRoot } from './machine.ts';

export { expect };

/** The window by its stable names. */
function windowOf(electronApp: ElectronApplication, page: Page) {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const message = page.getByRole('textbox', { name: 'Message' });
  const state = page.getByRole('status', { name: 'Session state' });
  /** The session that was on screen before can be idle too. */
  async function launched(repoName: string) {
    await expect(page.locator('.page-header').filter({ hasText: repoName })).toContainText('New session');
    await expect(state).toHaveText('Idle');
  }
  return {
    electronApp,
    page,
    button,
    message,
    state,
    transcript: page.getByRole('log', { name: 'Transcript' }),
    approval: page.getByRole('dialog', { name: /^Approval/ }),
    question: page.getByRole('dialog', { name: /^Question/ }),
    review: page.getByRole('dialog', { name: /^Guardian review/ }),
    needsYou: page.getByRole('region', { name: 'Needs you' }),
    alert: page.getByRole('alert'),
    /** In the tree. Needs you lists a session too, if its turn ended out of sight. */
    sessionRow: (title: RegExp) =>
      page.getByRole('region', { name: 'Repositories', exact: true }).getByRole('button', { name: title }),
    async launch(repoName: string) {
      await button(`Launch ${repoName}`).click();
      await launched(repoName);
    },
    async launchFromMenu(repoName: string, agent: string, choice: string | RegExp, mode?: RegExp) {
      await button(`Options for ${repoName}`).click();
      if (mode) await page.getByRole('menuitemradio', { name: mode }).click();
      await page.getByRole('menuitem', { name: agent, exact: true }).click();
      await page.getByRole('menuitem', { name: choice }).click();
      await launched(repoName);
    },
    async send(text: string) {
      await message.fill(text);
      await message.press('Enter');
    },
    /** Runs the palette's first match. */
    async command(words: string) {
      await page.keyboard.press('ControlOrMeta+k');
      await page.getByRole('combobox', { name: 'Find anything' }).fill(words);
      await page.keyboard.press('Enter');
    },
    async resize(width: number, height: number) {
      await electronApp.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
        [width, height],
      );
      await page.waitForFunction((wanted) => innerWidth === wanted, width);
    },
    saveDialogsTo: (folder: string) =>
      electronApp.evaluate(({ dialog }, into) => {
        dialog.showSaveDialog = async (_, { defaultPath }) => ({ canceled: false, filePath: `${into}/${defaultPath}` });
      }, folder),
    /** Answers native dialogs with this button from now on, and keeps what they said in `globalThis.asked`. */
    answerDialogs: (label: string) =>
      electronApp.evaluate(({ dialog }, wanted) => {
        dialog.showMessageBox = async (options) => ({ response: (globalThis.asked = options).buttons.indexOf(wanted) });
      }, label),
    async crash() {
      const gone = once(electronApp.process(), 'exit');
      electronApp.process().kill('SIGKILL');
      await gone;
    },
    /** Resolves once the dialog takes input. */
    armed: () => expect(button(/^(Deny|Decline)$/)).toBeEnabled(),
  };
}

export type AppWindow = ReturnType<typeof windowOf>;

export function query(machine: Machine, sql: string) {
  const db = new Sqlite(join(machine.data, 'gatehouse.db'), { readonly: true });
  try {
    return db.prepare(sql).raw().all();
  } finally {
    db.close();
  }
}

interface Fixtures {
  machine: Machine;
  /** Asking for this installs the real Claude Code on the machine, pointed at the scripted model. */
  model: Awaited<ReturnType<typeof startModel>>;
  start: (...args: string[]) => Promise<AppWindow>;
  repo: string;
  /** The app, with Claude Code running in `repo`. */
  app: AppWindow;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern
  async machine({}, use) {
    const machine = createMachine();
    await use(machine);
    machine.remove();
  },
  async model({ machine }, use) {
    const model = await startModel();
    CLIS.claude.install(machine, model.url);
    await use(model);
    model.close();
  },
  async start({ machine }, use, info) {
    const started: AppWindow[] = [];
    const faults: string[] = [];
    await use(async (...args) => {
      const electronApp = await launchElectron({
        executablePath: electron.binary,
        args: [...electron.flags, projectRoot, ...args],
        env: appEnvironment(machine),
        cwd: machine.home,
      });
      const page = await electronApp.firstWindow();
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (entry) => entry.type() === 'error' && faults.push(entry.text()));
      await page.getByRole('main').waitFor();
      started.push(windowOf(electronApp, page));
      return started.at(-1);
    });
    for (const { electronApp, page } of started) {
      if (info.status !== info.expectedStatus)
        await page.screenshot({ path: info.outputPath('window.png') }).catch(() => {});
      await electronApp.close().catch(() => {});
    }
    if (!info.tags.includes('@provokes-errors')) expect(faults).toEqual([]);
  },
  repo: ({ machine }, use) => use(machine.repo('shop')),
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming a fixture is what sets it up
  async app({ repo, model, start }, use) {
    const app = await start();
    await app.launch(basename(repo));
    await use(app);
  },
});
