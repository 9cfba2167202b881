import { spawn } from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ProcessTree, signal } from './process-tree.ts';

export type Environment = Record<string, string>;

export interface ProgramOptions {
  env: Environment;
  cwd?: string;
  input?: string;
  /** Of the input and the output. `latin1` keeps every byte. */
  encoding?: 'utf8' | 'latin1';
  timeoutMs: number;
  /** Ends it early. */
  signal?: AbortSignal;
}

export interface ProgramResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

const PIPE_GRACE_MS = 500;
/** Long enough for git to remove its locks. */
const END_GRACE_MS = 1000;
/** Starts the name of a variable in every program that this run of the app has started here. */
export const RUN_MARK = `GATEHOUSE_RUN_${randomBytes(4).toString('hex')}_`;
let started = 0;
let nextStart = Promise.resolve();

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

async function endTree(pid: number, mark: string): Promise<void> {
  if (process.platform === 'win32') {
    await once(spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }), 'close');
    return;
  }
  await new ProcessTree(mark).end(END_GRACE_MS);
  // An orphan that has cleared its environment is still in the group.
  signal(-pid, 'SIGKILL');
}

/** Runs a short-lived program without a shell. Rejects if it cannot start, or once its time is up and all of it has ended. */
export async function runProgram(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  // On Linux each start forks the whole app, which holds this thread for 10 to 20 ms. So other work gets in between.
  const turn = nextStart;
  nextStart = turn.then(() => nextTurn());
  await turn;
  return runNow(command, args, options);
}

function runNow(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const mark = `${RUN_MARK}${++started}_`;
    const child = spawn(command, args, {
      env: { ...options.env, [mark]: '1' },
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

    let late = false;
    function end(why: string): void {
      late = true;
      const fail = (): void => reject(new Error(`${command} ${why}.`));
      if (child.pid) endTree(child.pid, mark).then(fail, fail);
      else fail();
    }
    const timer = setTimeout(() => end(`did not finish within ${options.timeoutMs / 1000} s`), options.timeoutMs);
    const onAbort = (): void => end('was stopped');
    options.signal?.addEventListener('abort', onAbort);
    function stopWatching(): void {
      clearTimeout(timer);
      options.signal?.removeEventListener('abort', onAbort);
    }
    child.on('error', (error) => {
      stopWatching();
      reject(error);
    });
    closePipesAfterExit(child);
    child.on('close', (code) => {
      stopWatching();
      if (!late) resolve({ code, ...output });
    });
  });
}
