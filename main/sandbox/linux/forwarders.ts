// Listeners in the sandbox's network that lead out of it: one for the proxy, and one for each service on this
// computer's localhost, which goes through the proxy too. Programs such as `psql` know nothing of proxies.
import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { signal } from '../../process/process-tree.ts';
import type { Namespaces } from './namespaces.ts';

export const PROXY_PORT = 61_080;
export const PROXY_SOCKET = 'proxy.sock';

/** One side may finish sending long before the other. */
export const HALF_OPEN_SECONDS = ['-t', '300'];

interface Forwarder {
  child: ChildProcess;
  listening: Promise<boolean>;
  gone: Promise<unknown>;
}

export class Forwarders {
  readonly #namespaces: Namespaces;
  readonly #socat: string;
  readonly #control: string;
  readonly #running = new Map<number, Forwarder>();
  readonly #ending = new Set<Promise<unknown>>();

  constructor(namespaces: Namespaces, socat: string, control: string) {
    this.#namespaces = namespaces;
    this.#socat = socat;
    this.#control = control;
  }

  has(port: number): boolean {
    return this.#running.has(port);
  }

  /** Makes the proxy and these ports the ones that are forwarded. One that a command already listens on is left to it. */
  async keep(ports: number[]): Promise<void> {
    const wanted = new Set([PROXY_PORT, ...ports]);
    for (const port of this.#running.keys()) if (!wanted.has(port)) this.#stop(port, false);
    for (const port of wanted) if (!this.#running.has(port)) this.#start(port);
    const proxy = this.#running.get(PROXY_PORT)?.listening;
    await Promise.all([...this.#running.values()].map(({ listening }) => listening));
    if (!(await proxy)) throw new Error("socat could not connect the sandbox to Gatehouse's proxy.");
  }

  async close(): Promise<void> {
    for (const port of this.#running.keys()) this.#stop(port, true);
    await Promise.all(this.#ending);
  }

  #start(port: number): void {
    const listen = existsSync('/proc/net/tcp6') ? `TCP6-LISTEN:${port},ipv6only=0` : `TCP4-LISTEN:${port}`;
    // The socket is named from its folder, since its whole path can be too long for a Unix socket.
    const target =
      port === PROXY_PORT
        ? `UNIX-CONNECT:${PROXY_SOCKET}`
        : `PROXY:127.0.0.1:localhost:${port},proxyport=${PROXY_PORT}`;
    const child = this.#namespaces.spawnInNetwork(
      [this.#socat, '-d', '-d', ...HALF_OPEN_SECONDS, `${listen},fork,reuseaddr,backlog=512`, target],
      { cwd: this.#control, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    const listening = Promise.withResolvers<boolean>();
    const gone = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    if (child.stderr)
      createInterface(child.stderr).on('line', (line) => line.includes('listening on') && listening.resolve(true));
    void gone.then(() => {
      listening.resolve(false);
      if (this.#running.get(port)?.child === child) this.#running.delete(port);
    });
    this.#running.set(port, { child, listening: listening.promise, gone });
  }

  /** Connections that are open go on, unless `withConnections`. */
  #stop(port: number, withConnections: boolean): void {
    const forwarder = this.#running.get(port);
    if (!forwarder?.child.pid) return;
    this.#running.delete(port);
    signal(withConnections ? -forwarder.child.pid : forwarder.child.pid, 'SIGKILL');
    this.#ending.add(forwarder.gone);
    void forwarder.gone.then(() => this.#ending.delete(forwarder.gone));
  }
}
