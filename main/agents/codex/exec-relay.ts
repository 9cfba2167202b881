// Stands between `codex app-server` and the `codex exec-server` in which it runs commands and opens files.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { LineReader } from '../../process/line-reader.ts';
import { execMessage } from './wire.ts';

const INVALID_REQUEST = -32600;

export interface ExecRelayOptions {
  execServer: AgentProcess;
  /** Resolves with the parameters to pass on. Codex gets a rejection as the request's error. */
  filter: (method: string, params: unknown) => Promise<unknown>;
  /** Nothing can run any more. */
  onBroken: (detail: string) => void;
  log: Log;
}

export class ExecRelay {
  /** Whoever connects can run commands outside the sandbox, so only Codex is told this, over its pipe. */
  readonly token = randomBytes(32).toString('hex');
  readonly #options: ExecRelayOptions;
  readonly #server: WebSocketServer;
  #socket?: WebSocket;
  #closed = false;

  constructor(options: ExecRelayOptions) {
    this.#options = options;
    options.execServer.endsInputOnStop = true;
    this.#server = new WebSocketServer({
      host: '127.0.0.1',
      port: 0,
      verifyClient: ({ req }: { req: IncomingMessage }) => this.#hasToken(req),
    });
    this.#server.on('connection', (socket) => this.#accept(socket));
    this.#server.on('error', (error) => this.#break(error.message));
    // Replies hold the contents of files, so they are neither parsed nor logged.
    const replies = new LineReader(Infinity, (line) => this.#socket?.send(line));
    options.execServer.child.stdout?.on('data', (chunk: Buffer) => replies.push(chunk));
    void options.execServer.ended.then((problem) =>
      this.#break([problem?.message ?? 'Its exec-server ended.', problem?.detail].join('\n').trim()),
    );
  }

  async url(): Promise<string> {
    if (!this.#server.address()) await once(this.#server, 'listening');
    return `ws://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Resolves once the exec-server and its commands have gone. */
  async close(): Promise<void> {
    const { execServer } = this.#options;
    this.#closed = true;
    this.#server.close();
    this.#socket?.terminate();
    execServer.stop();
    await execServer.ended;
  }

  #hasToken({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers.authorization ?? '');
    const wanted = Buffer.from(`Bearer ${this.token}`);
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  }

  #accept(socket: WebSocket): void {
    socket.on('error', (error) => this.#break(error.message));
    // Codex comes back when it has lost the connection, but an exec-server on pipes serves only one.
    if (this.#socket) {
      socket.terminate();
      return this.#break('The connection to its exec-server broke.');
    }
    this.#socket = socket;
    socket.on('message', (data: Buffer) => {
      this.#forward(data.toString(), socket).catch((error) => this.#break(messageOf(error)));
    });
  }

  async #forward(text: string, socket: WebSocket): Promise<void> {
    const { execServer, filter, log } = this.#options;
    const message = execMessage.parse(JSON.parse(text));
    const { id, method, params } = message;
    if (method === undefined) return execServer.write(message);
    try {
      execServer.write({ ...message, params: await filter(method, params) });
    } catch (error) {
      log.info(`Refused ${method} from Codex: ${messageOf(error)}`);
      if (id !== undefined)
        socket.send(JSON.stringify({ id, error: { code: INVALID_REQUEST, message: messageOf(error) } }));
    }
  }

  #break(detail: string): void {
    if (!this.#closed) this.#options.onBroken(detail);
  }
}
