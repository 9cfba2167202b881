import type { IPty, spawn } from 'node-pty';
import type { TerminalSize } from '../../../shared/terminal.ts';
import { systemClock } from '../../common/clock.ts';
import { withoutInheritedFiles } from '../../process/inherited-files.ts';
import type { FromHost, Program, ToHost } from '../host-protocol.ts';
import { ForegroundWatch } from './foreground.ts';
import { Screen } from './screen.ts';
import { ViewFeed } from './view-feed.ts';

const FIRST_SIZE = { cols: 80, rows: 24 };
/** With more than this still to parse, the pty is not read, and the program waits in its `write`. */
const MOST_UNPARSED_CHARS = 64 * 1024;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A program on a pty, and its screen. */
export class HostedTab {
  readonly #id: string;
  readonly #send: (message: FromHost) => void;
  readonly #pty: IPty;
  readonly #screen: Screen;
  readonly #foreground: ForegroundWatch;
  #feed?: ViewFeed;
  #unparsed = 0;
  #ended = false;

  constructor(id: string, program: Program, spawnPty: typeof spawn, send: (message: FromHost) => void) {
    this.#id = id;
    this.#send = send;
    const { env, cwd } = program;
    const [path = '', ...args] = withoutInheritedFiles([program.path, ...program.args]);
    this.#pty = spawnPty(path, args, { ...FIRST_SIZE, env, cwd });
    this.#screen = new Screen(FIRST_SIZE, (reply) => this.#write(reply));
    this.#foreground = new ForegroundWatch(this.#pty, program.path, (command) =>
      send({ kind: 'foreground', id, command }),
    );
    this.#pty.onData((data) => this.#print(data));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#ended = true;
      this.#foreground.stop();
      this.#screen.write('', () => send({ kind: 'exit', id, code: signal ? 128 + signal : exitCode }));
    });
  }

  receive(message: Exclude<ToHost, { kind: 'start' }>): void {
    switch (message.kind) {
      case 'watch':
        return this.#watch(message.size);
      case 'unwatch':
        return this.#unwatch();
      case 'drawn':
        return this.#feed?.drawn();
      case 'resize':
        return this.#resize(message.size);
      case 'colours':
        this.#screen.colours = message.colours;
        return;
      case 'input':
        this.#foreground.lookSoon();
        return this.#write(message.binary ? Buffer.from(message.data, 'latin1') : message.data);
      case 'tail':
        return this.#send({ kind: 'tail', id: this.#id, text: this.#screen.tail(message.lines) });
      case 'close':
        this.#unwatch();
        this.#foreground.stop();
        // A hang-up, which lets a shell save its history.
        if (!this.#ended) this.#pty.kill();
    }
  }

  #print(data: string): void {
    this.#unparsed += data.length;
    this.#paceReading();
    this.#screen.write(data, () => {
      this.#unparsed -= data.length;
      this.#paceReading();
      this.#feed?.add(data);
    });
    this.#foreground.lookSoon();
  }

  /** node-pty drops what is unread a moment after the program ends, so the last of the output is never held up. */
  #paceReading(): void {
    if (this.#unparsed > MOST_UNPARSED_CHARS && isAlive(this.#pty.pid)) this.#pty.pause();
    else this.#pty.resume();
  }

  #write(data: string | Buffer): void {
    if (!this.#ended) this.#pty.write(data);
  }

  #watch(size: TerminalSize): void {
    this.#unwatch();
    this.#resize(size);
    this.#feed = new ViewFeed(
      systemClock,
      () => this.#screen.snapshot(),
      (data) => this.#send({ kind: 'output', id: this.#id, data }),
    );
  }

  #unwatch(): void {
    this.#feed?.stop();
    this.#feed = undefined;
  }

  #resize(size: TerminalSize): void {
    this.#screen.resize(size);
    try {
      if (!this.#ended) this.#pty.resize(size.cols, size.rows);
    } catch {
      // The pty has closed, and the program's exit is on its way.
    }
  }
}
