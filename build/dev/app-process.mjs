import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { say } from '../shell.mjs';

const QUIT_LIMIT_MS = 20_000;

/** The running app. There is never more than one, since a second would find the instance lock taken and quit. */
export class AppProcess {
  #command;
  #onQuit;
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #child;
  #lastStep = Promise.resolve();
  #wanted = false;

  /**
   * @param {{ binary: string, args: string[], cwd: string, env: NodeJS.ProcessEnv }} command
   * @param {() => void} onQuit Called when the user quits the app.
   */
  constructor(command, onQuit) {
    this.#command = command;
    this.#onQuit = onQuit;
  }

  /** Starts the app once the previous one has gone. Calls that arrive in the meantime share one start. */
  restart() {
    if (this.#wanted) return;
    this.#wanted = true;
    this.#lastStep = this.#lastStep.then(async () => {
      await this.#end();
      if (this.#wanted) this.#start();
      this.#wanted = false;
    });
  }

  /** Resolves once the app has gone. A start that was waiting is cancelled. */
  stop() {
    this.#wanted = false;
    this.#lastStep = this.#lastStep.then(() => this.#end());
    return this.#lastStep;
  }

  #start() {
    const { binary, args, cwd, env } = this.#command;
    // The last is a plain pipe, because DevTools crashes in an Electron that has Node's IPC channel.
    const child = spawn(binary, args, { cwd, env, stdio: ['ignore', 'inherit', 'inherit', 'pipe'] });
    this.#child = child;
    child.once('exit', (status, signal) => {
      if (this.#child !== child) return;
      this.#child = undefined;
      if (status === 0) this.#onQuit();
      else say(`the app ended (${signal ?? status}). It starts again at the next change in main or preload.`);
    });
  }

  async #end() {
    const child = this.#child;
    if (!child) return;
    this.#child = undefined;
    const exited = once(child, 'exit');
    // The app quits when this pipe closes: see entry.mjs.
    child.stdio[3]?.destroy();
    const timer = setTimeout(() => {
      say('the app did not quit, so it is killed.');
      child.kill('SIGKILL');
    }, QUIT_LIMIT_MS);
    await exited;
    clearTimeout(timer);
  }
}
