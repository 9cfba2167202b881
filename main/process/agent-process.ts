import { spawn } from 'cross-spawn';
import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { MAX_LINE_BYTES } from '../../shared/limits.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { head } from '../../shared/text.ts';
import { TimedOut, withinLimit } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { closePipesAfterExit, type Environment } from './run-program.ts';
import { LineReader } from './line-reader.ts';
import { paceReading, unbuffered } from './read-pace.ts';
import { newMark, ProcessTree, signal } from './process-tree.ts';

const TERMINATE_GRACE_MS = 3000;
const LEFTOVER_GRACE_MS = 1000;
const HANDSHAKE_LIMIT_MS = 60_000;
/** How long a CLI whose opening exchange has broken off gets to exit by itself. */
const OWN_EXIT_GRACE_MS = 1000;
const STDERR_KEPT = 4000;

export interface ProcessOptions {
  /** The agent's name, for messages. */
  name: string;
  path: string;
  args: string[];
  env: Environment;
  cwd: string;
  log: Log;
}

/** A running CLI that speaks one JSON value a line. */
export class AgentProcess {
  /** Resolves when the process and all that it started have gone, with a problem unless it ended cleanly or was told to stop. */
  readonly ended: Promise<Problem | undefined>;
  /** For a program that does not act on a signal while it waits for input. */
  endsInputOnStop = false;
  readonly #child: ChildProcess;
  readonly #options: ProcessOptions;
  readonly #tree: ProcessTree;
  #stderr = '';
  #starting = false;
  #stopping = false;
  #fault?: Problem;

  static async start(options: ProcessOptions): Promise<AgentProcess> {
    const { name, path, args, env, cwd } = options;
    const mark = newMark(env);
    const child = unbuffered(() =>
      spawn(path, args, {
        env: { ...env, [mark]: '1' },
        cwd,
        detached: process.platform !== 'win32',
        windowsHide: true,
      }),
    );
    try {
      await once(child, 'spawn');
    } catch (error) {
      const hint = `Check that \`${path}\` runs in a terminal.`;
      throw new ProblemError({ message: `${name} could not be started.`, hint, detail: messageOf(error) });
    }
    return new AgentProcess(child, options, new ProcessTree(mark));
  }

  private constructor(child: ChildProcess, options: ProcessOptions, tree: ProcessTree) {
    this.#tree = tree;
    this.#child = child;
    this.#options = options;
    child.on('error', (error) => options.log.warn(`${options.name}: ${error.message}`));
    child.stdin?.on('error', (error) => options.log.debug(`${options.name} takes no more input: ${error.message}`));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    closePipesAfterExit(child);
    this.ended = new Promise((resolve) => {
      child.once('close', (code, cause) => {
        const problem = this.#problemOfExit(code, cause);
        this.#signalGroup('SIGKILL');
        void tree.end(LEFTOVER_GRACE_MS).then(() => resolve(problem));
      });
    });
  }

  get name(): string {
    return this.#options.name;
  }

  /** For an SDK that reads and writes the pipes itself. */
  get child(): ChildProcess {
    return this.#child;
  }

  /**
   * Starts reading. A line that is not JSON, or that the listener throws on, is logged and skipped. `streamedText`
   * marks a line that is only a piece of a reply.
   */
  listen(onMessage: (message: unknown) => void, streamedText?: string): void {
    let inText = false;
    const { name, log } = this.#options;
    const reader = new LineReader(MAX_LINE_BYTES, (line) => {
      log.debug(`${name}:`, line);
      inText = streamedText !== undefined && line.slice(0, 300).includes(streamedText);
      try {
        onMessage(JSON.parse(line));
      } catch (error) {
        log.warn(`Skipped a line from ${name} (${messageOf(error)}): ${head(line, 300)}`);
      }
    });
    const { stdout } = this.#child;
    stdout?.on('end', () => reader.flush());
    stdout?.on('data', (chunk: Buffer) => {
      if (reader.push(chunk)) return paceReading(stdout, chunk, inText);
      this.stop({
        message: `${name} sent one message larger than ${MAX_LINE_BYTES / 2 ** 20} MiB, so the session was ended.`,
        hint: 'Resume it, and ask for the output in smaller parts.',
        lasting: true,
      });
    });
  }

  write(message: unknown): void {
    if (this.#child.stdin?.writable) this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /**
   * Runs the opening exchange, and ends the process with a problem if that fails or takes too long. A CLI that turns it
   * down or exits instead would do so again, so only a time-out or a signal is worth a restart.
   */
  handshake(exchange: () => Promise<void>): void {
    this.#open(exchange).catch((error) => {
      if (this.hasExited) return;
      const problem = error instanceof ProblemError ? error.problem : this.#failedStart(messageOf(error));
      this.stop({ ...problem, lasting: !(error instanceof TimedOut) });
    });
  }

  /** Runs one exchange with a process that is not needed afterwards. */
  async useOnce<T>(exchange: () => Promise<T>): Promise<T> {
    try {
      return await this.#open(exchange);
    } finally {
      this.stop();
      await this.ended;
    }
  }

  /** Waits for an answer from a process that is not needed afterwards. The answer does not wait for it to end. */
  useUntil<T>(answer: Promise<T>, signal: AbortSignal): Promise<T> {
    const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort');
    const gone = Promise.race([aborted, this.ended]).then(() =>
      Promise.reject(new Error(`${this.#options.name} gave no answer. ${this.#stderr.slice(-300)}`.trim())),
    );
    return Promise.race([answer, gone]).finally(() => this.stop());
  }

  /** Terminates first, so that the CLI can save its conversation. */
  stop(fault?: Problem): void {
    if (this.#stopping) return;
    this.#stopping = true;
    this.#fault = fault;
    if (this.hasExited) return;
    // List the tree first. A child that cleared its environment can be found only while its parent lives.
    void this.#tree.members().then(() => {
      if (!this.hasExited) this.#signalGroup('SIGTERM');
      if (this.endsInputOnStop) this.#child.stdin?.end();
    });
    const timer = setTimeout(() => this.#signalGroup('SIGKILL'), TERMINATE_GRACE_MS);
    void this.ended.then(() => clearTimeout(timer));
  }

  get hasExited(): boolean {
    return this.#child.exitCode !== null || this.#child.signalCode !== null;
  }

  async #open<T>(exchange: () => Promise<T>): Promise<T> {
    this.#starting = true;
    try {
      const value = await withinLimit(exchange(), HANDSHAKE_LIMIT_MS, `${this.name} did not answer within a minute.`);
      this.#starting = false;
      return value;
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      // A CLI's pipes close before its exit is known, and its error output says more than "connection closed" does.
      const exit = await withinLimit(this.ended, OWN_EXIT_GRACE_MS, 'It still runs.').catch(() => undefined);
      throw exit ? new ProblemError(exit) : error;
    }
  }

  #signalGroup(name: NodeJS.Signals): void {
    const { pid, exitCode } = this.#child;
    if (pid === undefined) return;
    if (process.platform !== 'win32') signal(-pid, name);
    else if (exitCode === null)
      execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => {});
  }

  #problemOfExit(code: number | null, cause: string | null): Problem | undefined {
    if (this.#stopping) return this.#fault;
    const output = stripVTControlCharacters(this.#stderr).trim() || undefined;
    // A script that wraps the CLI reports a signal as 128 and its number.
    const signalled = code === null || (code > 128 && code < 160);
    if (this.#starting && !signalled) return this.#failedStart(output ?? `It exited with code ${code}.`);
    if (code === 0) return undefined;
    return { message: `${this.#options.name} ended unexpectedly (${cause ?? `exit code ${code}`}).`, detail: output };
  }

  #failedStart(detail: string): Problem {
    const { name, path } = this.#options;
    const hint = `Check its settings, and that \`${path}\` works in a terminal in this folder. Then try again.`;
    return { message: `${name} could not start a session.`, hint, detail, lasting: true };
  }
}
