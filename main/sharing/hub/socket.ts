import type { Agent } from 'node:https';
import WebSocket from 'ws';
import { z } from 'zod';
import { messageOf, type Problem } from '../../../shared/problem.ts';
import type { Cancel, Clock } from '../../common/clock.ts';
import type { Log } from '../../common/log.ts';
import { type Network, unreachable } from '../../process/network.ts';

// The hub silently drops what exceeds 120 frames in 10 s. The margin covers frames that the network bunches together.
const WINDOW_MS = 11_000;
const MOST_FRAMES = 100;
/** Frames that can be lost stop here, which keeps the rest free for approvals. */
const MOST_LOSABLE_FRAMES = 60;
const LONGEST_LOSABLE_QUEUE = 100;
const MAX_FRAME_BYTES = 10 * 2 ** 20;
/** The hub pings every 30 s. */
const SILENCE_MS = 75_000;
const NEVER_OPENED = 1006;
const AUTH_REFUSED = 4001;
const AFTER_REFUSAL_MS = 5 * 60_000;

export type Frame = { type: string } & Record<string, unknown>;
const frame = z.looseObject({ type: z.string() });

export interface SocketOptions {
  address: URL;
  auth: Record<string, unknown>;
  longestRetryMs: number;
  network: Network;
  clock: Clock;
  log: Log;
  onReady(reply: Frame): void;
  onFrame(frame: Frame): void;
  onClose(code: number): void;
}

/** One `/ws/agent` socket that authenticates, reconnects, and stays under the hub's frame limit. */
export class HubSocket {
  ready = false;
  problem?: Problem = { message: 'Connecting to the hub…' };
  readonly #options: SocketOptions;
  #socket?: WebSocket;
  #sentAt: number[] = [];
  #essential: { frame: Frame; sent?: (socket: WebSocket | undefined) => void }[] = [];
  #losable: Frame[] = [];
  #failures = 0;
  #ended = false;
  /** Waits for the next sign of life, or for the next attempt. */
  #cancelWatch?: Cancel;
  #cancelFlush?: Cancel;

  constructor(options: SocketOptions) {
    this.#options = options;
    this.#connect();
  }

  /** Never dropped while the socket is up. The owner sends again what a reconnect needs. */
  send(essential: Frame): void {
    if (!this.ready) return;
    this.#essential.push({ frame: essential });
    this.#flush();
  }

  /** For what only decorates: it is merged, and gives way under load. */
  offer(losable: Frame): void {
    if (!this.ready) return;
    const last = this.#losable.at(-1);
    if (last?.type === 'text_delta' && losable.type === 'text_delta')
      last.content = `${String(last.content)}${String(losable.content)}`;
    else this.#losable.push(losable);
    if (this.#losable.length > LONGEST_LOSABLE_QUEUE) this.#losable.shift();
    this.#flush();
  }

  dropOffers(): void {
    this.#losable = [];
  }

  /** The protocol has no acknowledgement, but the answer to a WebSocket ping shows that what came before it arrived. */
  async confirm(essential: Frame): Promise<void> {
    const socket = await new Promise<WebSocket | undefined>((sent) => {
      if (!this.ready) return sent(undefined);
      this.#essential.push({ frame: essential, sent });
      this.#flush();
    });
    if (socket?.readyState !== WebSocket.OPEN) throw new Error('The connection to the hub is down.');
    const mark = String(Math.random());
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const onPong = (data: Buffer): void => (data.toString() === mark ? resolve() : undefined);
    const onClose = (): void => reject(new Error('The connection to the hub was lost.'));
    socket.on('pong', onPong).on('close', onClose).ping(mark);
    await promise.finally(() => socket.off('pong', onPong).off('close', onClose));
  }

  close(): void {
    this.#ended = true;
    this.#down();
    this.#socket?.close();
  }

  #connect(): void {
    const { address, network } = this.#options;
    network
      .agentFor(address)
      .then((agent) => this.#open(agent))
      .catch((error) => {
        this.#failed(error);
        this.#closed(NEVER_OPENED);
      });
  }

  #failed(error: unknown): void {
    this.problem = unreachable(this.#options.address.host, error, 'Gatehouse keeps trying.');
  }

  #open(agent: Agent | undefined): void {
    if (this.#ended) return;
    const { address, auth, log } = this.#options;
    const socket = new WebSocket(address, { agent, maxPayload: MAX_FRAME_BYTES, handshakeTimeout: 15_000 });
    this.#socket = socket;
    this.#sentAt = [];
    this.#expectLife(socket);
    socket.on('open', () => this.#write({ type: 'auth', ...auth }));
    socket.on('error', (error) => this.#failed(error));
    socket.on('close', (code) => this.#closed(code));
    socket.on('message', (data: Buffer) => {
      if (this.#ended) return;
      this.#expectLife(socket);
      try {
        this.#receive(frame.parse(JSON.parse(data.toString())));
      } catch (error) {
        log.warn(`Skipped a frame from the hub: ${messageOf(error).slice(0, 300)}`);
      }
    });
  }

  #expectLife(socket: WebSocket): void {
    this.#cancelWatch?.();
    this.#cancelWatch = this.#options.clock.after(SILENCE_MS, () => socket.terminate());
  }

  #receive(received: Frame): void {
    if (received.type === 'ping') return this.send({ type: 'pong' });
    if (received.type === 'auth_error') {
      this.problem = {
        message: 'The hub refused the API key.',
        hint: 'Enter a new one under Sharing.',
        detail: String(received.error).slice(0, 200),
      };
      return;
    }
    if (received.type !== 'auth_ok') return this.ready ? this.#options.onFrame(received) : undefined;
    this.ready = true;
    this.problem = undefined;
    this.#failures = 0;
    this.#options.onReady(received);
  }

  #closed(code: number): void {
    if (this.#ended) return;
    const { clock, longestRetryMs } = this.#options;
    this.#down();
    this.problem ??= { message: 'The connection to the hub was lost.', hint: 'Gatehouse keeps trying.' };
    this.#cancelWatch = clock.after(
      code === AUTH_REFUSED ? AFTER_REFUSAL_MS : Math.min(longestRetryMs, 1000 * 2 ** this.#failures++),
      () => this.#connect(),
    );
    this.#options.onClose(code);
  }

  #down(): void {
    this.ready = false;
    this.#cancelWatch?.();
    this.#cancelFlush?.();
    this.#losable = [];
    for (const { sent } of this.#essential.splice(0)) sent?.(undefined);
  }

  #write(outgoing: Frame): void {
    this.#sentAt.push(this.#options.clock.now());
    this.#socket?.send(JSON.stringify(outgoing));
  }

  #flush(): void {
    const { clock } = this.#options;
    const now = clock.now();
    this.#cancelFlush?.();
    this.#sentAt = this.#sentAt.filter((at) => now - at < WINDOW_MS && at <= now);
    for (const { frame: next, sent } of this.#essential.splice(0, MOST_FRAMES - this.#sentAt.length)) {
      this.#write(next);
      sent?.(this.#socket);
    }
    for (const next of this.#losable.splice(0, MOST_LOSABLE_FRAMES - this.#sentAt.length)) this.#write(next);
    if (this.#essential.length + this.#losable.length > 0)
      this.#cancelFlush = clock.after((this.#sentAt[0] ?? now) + WINDOW_MS - now, () => this.#flush());
  }
}
