import { app, dialog, powerMonitor } from 'electron';
import { basename } from 'node:path';
import { z } from 'zod';

import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import type { Operations } from '../repos/operations.ts';

const MOST_LISTED = 12;

/** Returns false in a second instance, which has then handed its folders to the first. */
export function claimInstance(folders: string[], onSecondInstance: (folders: string[]) => void): boolean {
  app.on('second-instance', (_event, _argv, _cwd, data) =>
    onSecondInstance(z.array(z.string()).safeParse(data).data ?? []),
  );
  return app.requestSingleInstanceLock(folders);
}

interface Parts {
  running: () => Session[];
  operations: () => Operations | undefined;
  /** Brings the window forward with a message. */
  tell: (problem: Problem) => void;
  /** What runs in the terminals. */
  commands: () => { command: string; folder: string }[];
  hasTray: () => Promise<boolean>;
  /** Stops the agents and flushes the store. */
  close: () => Promise<void>;
}

function listOf({ running, commands }: Parts): string {
  const lines = [
    ...running().map(({ repoPath, title = 'New session', state }) => `${basename(repoPath)}: ${title} (${state})`),
    ...commands().map(({ command, folder }) => `${basename(folder)}: ${command} (in a terminal)`),
  ];
  const more = lines.length - MOST_LISTED;
  return [...lines.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}

function headingOf({ running, commands }: Parts): string {
  const counts = Object.entries({ session: running().length, 'terminal command': commands().length });
  const named = counts.flatMap(([what, count]) => (count > 0 ? plural(count, what) : []));
  return `${named.join(' and ')} ${running().length + commands().length === 1 ? 'is' : 'are'} running.`;
}

/** What closing the window and quitting do while sessions or commands in a terminal run. */
export class AppLifecycle {
  readonly #parts: Parts;
  #quitting = false;
  #asking = false;
  #waiting = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    let closing: Promise<void> | undefined;
    app.on('before-quit', (event) => {
      // The Dock's Quit bypasses the menu. Elsewhere this event comes from the system or a script, which cannot answer.
      if (process.platform !== 'darwin' || this.#quitting || this.#isIdle()) {
        this.#quitting = true;
        if (this.#waitForOperations()) event.preventDefault();
        return;
      }
      event.preventDefault();
      void this.askToQuit();
    });
    app.on('will-quit', (event) => {
      event.preventDefault();
      closing ??= parts.close().finally(() => app.exit(0));
    });
    app.on('window-all-closed', () => process.platform !== 'darwin' && this.#isIdle() && this.#quit());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => this.#quit());
    if (process.platform === 'darwin') void app.whenReady().then(() => powerMonitor.on('shutdown', () => this.#quit()));
  }

  async askToQuit(): Promise<void> {
    const resuming = this.#parts.running().length > 0 ? ' One click resumes the sessions at the next start.' : '';
    if (this.#isIdle() || (await this.#ask(`Quitting stops them.${resuming}`, ['Quit', 'Cancel'])) === 'Quit')
      this.#quit();
  }

  /** True if the window may close at once, and otherwise the person's answer. */
  mayCloseWindow(): true | Promise<boolean> {
    return this.#quitting || process.platform === 'darwin' || this.#isIdle() || this.#askToClose();
  }

  /** Keeps the window until git has finished, so that the wait has a reason on screen. A second quit ends git. */
  #waitForOperations(): boolean {
    const operations = this.#parts.operations();
    const running = operations?.running() ?? [];
    if (!operations || running.length === 0) return false;
    if (this.#waiting) {
      void operations.interrupt();
      return true;
    }
    this.#waiting = true;
    this.#parts.tell({
      message: `Gatehouse will quit after ${running.join(' and ')}.`,
      hint: 'A hook or a download can take a while. Quit again to stop it and take back what is half done.',
    });
    void operations.close().then(() => app.quit());
    return true;
  }

  async #askToClose(): Promise<boolean> {
    if (await this.#parts.hasTray()) return true;
    const answer = await this.#ask(
      'This desktop has no tray. If they keep running, start Gatehouse again to get the window back.',
      ['Keep running', 'Quit', 'Cancel'],
    );
    if (answer === 'Quit') this.#quit();
    return answer === 'Keep running';
  }

  async #ask(consequence: string, buttons: string[]): Promise<string | undefined> {
    if (this.#asking) return undefined;
    this.#asking = true;
    const { response } = await dialog.showMessageBox({
      type: 'question',
      message: headingOf(this.#parts),
      detail: `${listOf(this.#parts)}\n\n${consequence}`,
      buttons,
      cancelId: buttons.length - 1,
    });
    this.#asking = false;
    return buttons[response];
  }

  #isIdle(): boolean {
    return this.#parts.running().length === 0 && this.#parts.commands().length === 0;
  }

  #quit(): void {
    this.#quitting = true;
    app.quit();
  }
}
