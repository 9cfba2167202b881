// Passes the servers in a sandbox to this computer's loopback, so that the person's browser reaches them.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import type { PublishedPort } from '../../../shared/sandbox.ts';
import { HALF_OPEN_SECONDS } from './forwarders.ts';
import type { Namespaces } from './namespaces.ts';

const NEIGHBOURS_TRIED = 20;

interface Published {
  host: number;
  server: Server;
  sockets: Set<Socket>;
}

export class Publisher {
  readonly #namespaces: Namespaces;
  readonly #socat: string;
  readonly #ownPorts: Set<number>;
  readonly #published = new Map<number, Published>();

  constructor(namespaces: Namespaces, socat: string, ownPorts: Set<number>) {
    this.#namespaces = namespaces;
    this.#socat = socat;
    this.#ownPorts = ownPorts;
  }

  get ports(): PublishedPort[] {
    return [...this.#published].map(([inside, { host }]) => ({ inside, host })).sort((a, b) => a.inside - b.inside);
  }

  /** `servers` gives each port's address inside. A server on a port that has become `reserved` is moved. */
  async keep(servers: Map<number, string>, reserved: Set<number>, inUse: Set<number>): Promise<void> {
    for (const [port, { host }] of this.#published) if (!servers.has(port) || reserved.has(host)) this.#close(port);
    const isFree = (port: number): boolean => !reserved.has(port) && !inUse.has(port);
    for (const [port, address] of servers) if (!this.#published.has(port)) await this.#open(port, address, isFree);
  }

  close(): void {
    for (const port of this.#published.keys()) this.#close(port);
  }

  /** Takes the same port if it can, then a near one, and then any. */
  async #open(port: number, address: string, isFree: (port: number) => boolean): Promise<void> {
    const sockets = new Set<Socket>();
    const near = Array.from({ length: NEIGHBOURS_TRIED }, (_, index) => port + index).filter(isFree);
    for (const candidate of [...near.filter((each) => each < 2 ** 16), 0]) {
      const server = createServer({ allowHalfOpen: true }, (socket) =>
        this.#relay(socket, `${address}:${port}`, sockets),
      );
      const listening = await once(server.listen(candidate, '127.0.0.1'), 'listening').catch(() => undefined);
      const host = listening && (server.address() as AddressInfo).port;
      if (host && isFree(host)) {
        this.#ownPorts.add(host);
        this.#published.set(port, { host, server: server.on('error', () => undefined), sockets });
        return;
      }
      server.close();
    }
  }

  #relay(socket: Socket, destination: string, sockets: Set<Socket>): void {
    const relay = this.#namespaces.spawnInNetwork(
      [this.#socat, ...HALF_OPEN_SECONDS, 'STDIO,shut-down', `TCP:${destination}`],
      { cwd: '/', stdio: ['pipe', 'pipe', 'ignore'] },
    );
    sockets.add(socket);
    relay.on('error', () => socket.destroy());
    socket.on('error', () => undefined);
    socket.once('close', () => {
      sockets.delete(socket);
      relay.kill('SIGKILL');
    });
    if (relay.stdin) socket.pipe(relay.stdin.on('error', () => undefined));
    relay.stdout?.pipe(socket);
  }

  #close(port: number): void {
    const published = this.#published.get(port);
    if (!published) return;
    this.#published.delete(port);
    this.#ownPorts.delete(published.host);
    published.server.close();
    for (const socket of published.sockets) socket.destroy();
  }
}
