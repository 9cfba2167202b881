// Answers a session's shim. It listens on loopback with a token, because bash can open no other kind of socket.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { readdir, stat, truncate } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '../../shared/problem.ts';
import type { Log } from '../common/log.ts';
import type { Environment } from '../process/run-program.ts';
import { type Plan, planScript, refusalScript, UNAVAILABLE } from './shim.ts';

/** Output can outlive its command, as that of `server &` does. The shim waits this long for the last of it. */
const LAST_OUTPUT_MS = 1000;
const LONGEST_LOG_BYTES = 4 * 2 ** 20;

export interface ShimRequest {
  /** Random, so that no other command can guess it. */
  id: string;
  /** The name under which the shim was run. */
  name: string;
  cwd: string;
  args: string[];
  env: Environment;
}

export interface Ending {
  /** Absent if the shim was killed. */
  status?: number;
  log: string;
}

export interface BrokerHandler {
  /** A rejection keeps the command from running, and the agent reads its message. */
  start(request: ShimRequest): Promise<Plan>;
  /** Called once for each `start`. What it returns is added to the command's output. */
  end(request: ShimRequest, ending: Ending): Promise<string>;
}

/** The NUL-terminated fields that arrive on a socket. */
async function* fieldsOf(socket: Socket): AsyncGenerator<string, undefined> {
  let rest = '';
  try {
    for await (const text of socket.setEncoding('utf8') as AsyncIterable<string>) {
      const fields = (rest + text).split('\0');
      rest = fields.pop() ?? '';
      yield* fields;
    }
  } catch {
    // A connection that breaks has simply ended.
  }
}

async function take(fields: AsyncIterator<string, undefined>, count: number): Promise<string[]> {
  const taken: string[] = [];
  while (taken.length < count) {
    const { value } = await fields.next();
    if (value === undefined) throw new Error('The shim went away.');
    taken.push(value);
  }
  return taken;
}

async function readRequest(fields: AsyncIterator<string, undefined>): Promise<ShimRequest> {
  const [name = '', cwd = '', argCount, variableCount] = await take(fields, 4);
  const args = await take(fields, Number(argCount));
  const variables = (await take(fields, Number(variableCount))).map((pair): [string, string] => {
    const at = pair.indexOf('=');
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
  return { id: randomBytes(8).toString('hex'), name, cwd, args, env: Object.fromEntries(variables) };
}

/** Waits until the command has exited and its output has been copied. `copying` is true if something still holds that. */
async function waitForExit(
  socket: Socket,
  fields: AsyncIterator<string, undefined>,
): Promise<{ status?: number; copying: boolean }> {
  const late = Promise.withResolvers<{ value: undefined }>();
  let timer: NodeJS.Timeout | undefined;
  let status: number | undefined;
  let copies = 0;
  while (status === undefined || copies > 0) {
    const { value } = await Promise.race([fields.next(), late.promise]);
    if (value === undefined) break;
    // Bash cannot turn off Nagle's algorithm, so its next message waits 40 ms for an answer to this one.
    socket.write(' ');
    const [word, code, count] = value.split(' ');
    if (word === 'copied') {
      copies--;
    } else {
      status = Number(code);
      copies += Number(count);
      timer = setTimeout(() => late.resolve({ value: undefined }), LAST_OUTPUT_MS);
    }
  }
  clearTimeout(timer);
  return { status, copying: copies > 0 };
}

export class Broker {
  readonly token = randomBytes(16).toString('hex');
  readonly #server = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  readonly #conversations = new Map<Socket, Promise<void>>();
  readonly #folder: string;
  readonly #handler: BrokerHandler;
  readonly #log: Log;

  constructor(folder: string, handler: BrokerHandler, log: Log) {
    this.#folder = folder;
    this.#handler = handler;
    this.#log = log;
  }

  /** Returns the port. */
  async listen(): Promise<number> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.#server.on('error', (error) => this.#log.warn("The sandbox's broker could not accept a command", error));
    return (this.#server.address() as AddressInfo).port;
  }

  /** Empties the logs that have grown long, such as a dev server's. */
  async trimLogs(): Promise<void> {
    for (const name of (await readdir(this.#folder)).filter((each) => each.endsWith('.log'))) {
      const log = join(this.#folder, name);
      const size = (await stat(log).catch(() => undefined))?.size ?? 0;
      if (size > LONGEST_LOG_BYTES) await truncate(log).catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    this.#server.close();
    for (const socket of this.#conversations.keys()) socket.destroy();
    await Promise.all(this.#conversations.values());
  }

  #accept(socket: Socket): void {
    socket.on('error', () => undefined);
    const conversation = this.#converse(socket)
      .catch((error) => this.#log.warn(`The sandbox dropped a command: ${messageOf(error)}`))
      .finally(() => {
        socket.destroySoon();
        this.#conversations.delete(socket);
      });
    this.#conversations.set(socket, conversation);
  }

  async #converse(socket: Socket): Promise<void> {
    const fields = fieldsOf(socket);
    if ((await fields.next()).value !== this.token) return;
    const request = await readRequest(fields);
    const script = join(this.#folder, `${request.id}.sh`);
    const log = join(this.#folder, `${request.id}.log`);
    const text = await this.#handler.start(request).then(
      (plan) => planScript(plan, plan.logged ? log : undefined),
      (error) => refusalScript(`${UNAVAILABLE} ${messageOf(error)}`),
    );
    let exit: Awaited<ReturnType<typeof waitForExit>> = { copying: false };
    try {
      writeFileSync(script, text, { mode: 0o600 });
      socket.write(`${request.id}\n`);
      exit = await waitForExit(socket, fields);
    } finally {
      socket.write(`${await this.#handler.end(request, { status: exit.status, log })}\0`);
      rmSync(script, { force: true });
      if (!exit.copying) rmSync(log, { force: true });
    }
  }
}
