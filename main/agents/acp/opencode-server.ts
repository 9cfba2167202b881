// `opencode acp` is a front for an HTTP server in the same process, which knows what ACP does not tell.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Environment } from '../../process/run-program.ts';

const HOST = '127.0.0.1';
const USER = 'opencode';
const ANSWER_LIMIT_MS = 60_000;

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, HOST), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** OpenCode cannot take an option twice. */
const withoutAddress = (args: string[]): string[] =>
  args.filter(
    (arg, place) => !/^--(port|hostname)(=|$)/.test(arg) && !/^--(port|hostname)$/.test(args[place - 1] ?? ''),
  );

export class OpenCodeServer {
  readonly #password = randomBytes(24).toString('hex');
  readonly #port: number;
  readonly #folder: string;

  static async reserve(folder: string): Promise<OpenCodeServer> {
    return new OpenCodeServer(await freePort(), folder);
  }

  private constructor(port: number, folder: string) {
    this.#port = port;
    this.#folder = folder;
  }

  args(configured: string[]): string[] {
    return [...withoutAddress(configured), `--hostname=${HOST}`, `--port=${this.#port}`];
  }

  /** Without a password, any local program could answer the session's requests. */
  get env(): Environment {
    return { OPENCODE_SERVER_USERNAME: USER, OPENCODE_SERVER_PASSWORD: this.#password };
  }

  async request(method: 'GET' | 'PATCH' | 'POST', path: string, body?: object): Promise<unknown> {
    const query = `${path.includes('?') ? '&' : '?'}directory=${encodeURIComponent(this.#folder)}`;
    const response = await fetch(`http://${HOST}:${this.#port}${path}${query}`, {
      method,
      headers: { authorization: `Basic ${btoa(`${USER}:${this.#password}`)}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_LIMIT_MS),
    });
    if (!response.ok) throw new Error(`${method} ${path} gave status ${response.status}.`);
    return response.json();
  }
}
