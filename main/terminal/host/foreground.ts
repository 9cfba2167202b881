import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { IPty } from 'node-pty';

/** The waits between looks after a key or some output. A silent command can start a while after either. */
const LOOK_AFTER_MS = [100, 400, 2000, 8000];

/** The command that the tab's own program has put in the foreground, if any. Windows cannot tell. */
function foregroundOf(pty: IPty, ownPath: string): string | undefined {
  if (process.platform === 'win32') return undefined;
  try {
    const name = basename(pty.process).replace(/^-/, '');
    if (process.platform !== 'linux') return name === basename(ownPath) ? undefined : name;
    // The name alone would not tell a shell from a script that it runs.
    const stat = readFileSync(`/proc/${pty.pid}/stat`, 'latin1');
    const group = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5]);
    return group > 0 && group !== pty.pid ? name : undefined;
  } catch {
    return undefined;
  }
}

/** Reports changes of the foreground command. It costs nothing while the tab is quiet. */
export class ForegroundWatch {
  readonly #look: () => void;
  #timer?: NodeJS.Timeout;
  #step?: number;
  #stopped = false;

  constructor(pty: IPty, ownPath: string, onChange: (command: string | undefined) => void) {
    let last: string | undefined;
    this.#look = () => {
      const command = foregroundOf(pty, ownPath);
      if (command !== last) onChange(command);
      last = command;
    };
  }

  lookSoon(): void {
    if (this.#step !== 0 && !this.#stopped) this.#schedule(0);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #schedule(step: number): void {
    clearTimeout(this.#timer);
    this.#step = step;
    if (step === LOOK_AFTER_MS.length) return;
    this.#timer = setTimeout(() => {
      this.#look();
      this.#schedule(step + 1);
    }, LOOK_AFTER_MS[step]);
  }
}
