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
  hasTray: () => Promise<boolean>;
  /** Stops the agents and flushes the store. */
  close: () => Promise<void>;
}

function listOf(sessions: Session[]): string {
  const lines = sessions
    .slice(0, MOST_LISTED)
    .map(({ repoPath, title = 'New session', state }) => `${basename(repoPath)}: ${title} (${state})`);
  return [...lines, ...(sessions.length > MOST_LISTED ? [`and ${sessions.length - MOST_LISTED} more`] : [])].join('\n');
}

/** What closing the window and quitting do while sessions run. */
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
      if (process.platform !== 'darwin' || this.#quitting || parts.running().length === 0) {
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
    app.on('window-all-closed', () => process.platform !== 'darwin' && parts.running().length === 0 && this.#quit());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => this.#quit());
    if (process.platform === 'darwin') void app.whenReady().then(() => powerMonitor.on('shutdown', () => this.#quit()));
  }

  async askToQuit(): Promise<void> {
    if (
      this.#parts.running().length === 0 ||
      (await this.#ask('Quitting stops them. One click resumes them at the next start.', ['Quit', 'Cancel'])) === 'Quit'
    )
      this.#quit();
  }

  /** True if the window may close at once, and otherwise the person's answer. */
  mayCloseWindow(): true | Promise<boolean> {
    return this.#quitting || process.platform === 'darwin' || this.#parts.running().length === 0 || this.#askToClose();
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
    const running = this.#parts.running();
    const message = `${plural(running.length, 'session is', 'sessions are')} running.`;
    const { response } = await dialog.showMessageBox({
      type: 'question',
      message,
      detail: `${listOf(running)}\n\n${consequence}`,
      buttons,
      cancelId: buttons.length - 1,
    });
    this.#asking = false;
    return buttons[response];
  }

  #quit(): void {
    this.#quitting = true;
    app.quit();
  }
}
