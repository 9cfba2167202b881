import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { TerminalOutput, TerminalTab, ViewMessage } from '../../shared/terminal.ts';
import { ProcessTree } from '../process/process-tree.ts';
import type { FromHost, Host, Program } from './host-protocol.ts';

const END_GRACE_MS = 1000;

const NO_PTY: Problem = {
  message: 'The terminal is not available, since its native part (node-pty) could not be loaded.',
  hint: 'On Linux it is compiled during the install. Run `sudo apt-get install build-essential python3`, or the like, and install Gatehouse again. Everything else works without it.',
  lasting: true,
};

export interface Place {
  /** The session's. */
  id: string;
  folder: string;
}

interface Options {
  place: Place;
  /** Absent for a shell. */
  name?: string;
  program: Program;
  /** The variable that all of the tab's processes carry. */
  mark: string;
  host: Host;
}

/** Main's side of one tab. The pty and the screen are in the host. */
export class Tab {
  readonly id = randomUUID();
  readonly place: Place;
  readonly name?: string;
  readonly #program: Program;
  readonly #host: Host;
  readonly #tree: ProcessTree;
  readonly #started = Promise.withResolvers<void>();
  readonly #exited = Promise.withResolvers<number | undefined>();
  /** The host answers in the order in which it was asked. */
  readonly #tailReaders: ((text: string) => void)[] = [];
  #command?: string;
  #exitCode?: number;
  #typedIn = false;
  #closing?: Promise<void>;

  constructor({ place, name, program, mark, host }: Options) {
    this.place = place;
    this.name = name;
    this.#program = program;
    this.#host = host;
    this.#tree = new ProcessTree(mark);
    host.send({ kind: 'start', id: this.id, program: { ...program, env: { ...program.env, [mark]: '1' } } });
  }

  get started(): Promise<void> {
    return this.#started.promise;
  }

  /** Resolves once the program and all that it started have gone. There is no code if the tab was closed first. */
  get exited(): Promise<number | undefined> {
    return this.#exited.promise;
  }

  get listing(): TerminalTab {
    const name = this.name ?? basename(this.#program.path, '.exe');
    const command = this.#exitCode === undefined ? (this.name ?? this.#command) : undefined;
    return { id: this.id, name, command, exitCode: this.#exitCode };
  }

  /** True for a shell that has ended. One that failed before any input is kept, so that its error can be read. */
  get isSpent(): boolean {
    return this.name === undefined && this.#exitCode !== undefined && (this.#exitCode === 0 || this.#typedIn);
  }

  tail(lines: number): Promise<string> {
    if (this.#closing) return Promise.resolve('');
    this.#host.send({ kind: 'tail', id: this.id, lines });
    return new Promise((resolve) => this.#tailReaders.push(resolve));
  }

  fromView(message: ViewMessage): void {
    this.#typedIn ||= message.kind === 'input';
    this.#host.send(message);
  }

  fromHost(message: Exclude<FromHost, TerminalOutput>): void {
    switch (message.kind) {
      case 'started':
        return this.#started.resolve();
      case 'failed': {
        const refused = {
          message: `The terminal could not start ${this.#program.path}.`,
          hint: 'Check that it runs in another terminal.',
        };
        const problem = message.cause === 'load' ? NO_PTY : refused;
        return this.#started.reject(new ProblemError({ ...problem, detail: message.detail }));
      }
      case 'foreground':
        this.#command = message.command;
        return;
      case 'tail':
        return this.#tailReaders.shift()?.(message.text);
      case 'exit':
        this.#exitCode = message.code;
        void this.#tree.end(END_GRACE_MS).then(() => this.#exited.resolve(message.code));
    }
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#end());
  }

  async #end(): Promise<void> {
    this.#started.reject(
      new ProblemError({ message: 'The terminal was closed before it had started.', hint: 'Open it again.' }),
    );
    for (const read of this.#tailReaders.splice(0)) read('');
    // List the tree first. A child that cleared its environment can be found only while its parent lives.
    await this.#tree.members();
    this.#host.send({ kind: 'close', id: this.id });
    await this.#tree.end(END_GRACE_MS);
    this.#exited.resolve(this.#exitCode);
  }
}
