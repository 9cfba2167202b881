import { spawn } from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';

export type Environment = Record<string, string>;

export interface ProgramOptions {
  env: Environment;
  cwd?: string;
  input?: string;
  /** Of the input and the output. `latin1` keeps every byte. */
  encoding?: 'utf8' | 'latin1';
  timeoutMs: number;
}

export interface ProgramResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

const PIPE_GRACE_MS = 500;

/** Makes sure that `close` follows `exit`: a program's own children can hold its pipes open after it has gone. */
export function closePipesAfterExit(child: ChildProcess): void {
  const close = (): void => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  child.once('exit', () => {
    // The immediate lets waiting output be read first, should the event loop have been busy.
    const timer = setTimeout(() => setImmediate(close), PIPE_GRACE_MS);
    child.once('close', () => clearTimeout(timer));
  });
}

/** Runs a short-lived program without a shell. Rejects if it cannot start or outlasts its time. */
export function runProgram(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, {
      env: options.env,
      cwd: options.cwd,
      stdio: 'pipe',
      // Its own session, so that an interactive shell cannot take over the terminal that started the app.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    child.stdin.on('error', () => undefined).end(options.input ?? '', options.encoding ?? 'utf8');
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding(options.encoding ?? 'utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding(options.encoding ?? 'utf8').on('data', (text: string) => (output.stderr += text));

    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      reject(new Error(`${command} did not finish within ${options.timeoutMs / 1000} s.`));
    }, options.timeoutMs);
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
    closePipesAfterExit(child);
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ code, ...output });
    });
  });
}
