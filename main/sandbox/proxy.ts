// The only way from the sandbox to the network. Each connection waits here for the gate's answer.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage, Server } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  createHttpProxyServer,
  type HttpProxyServerOptions,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import { canonicalizeHost, resolveParentProxy } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import type { Route } from '../process/network.ts';

const THIS_COMPUTER = /^(127\.0\.0\.1|0\.0\.0\.0|::1?|(.+\.)?localhost)$/;

export interface Connection {
  host: string;
  port: number;
  /** The id in the proxy's address, which each command gets in its environment. */
  commandId?: string;
  socket: Duplex;
}

export interface Proxy {
  server: Server;
  /** The address that one command uses. */
  url(port: number, commandId: string): URL;
  /** Lets in clients that send no password. Only for a server that nothing but the sandbox can reach. */
  dropPassword(): void;
  close(): void;
}

/** `routeTo` names the user's own proxy for an address, which then carries the connection on. */
export function createProxy(
  routeTo: (url: URL) => Promise<Route>,
  mayConnect: (connection: Connection) => Promise<boolean>,
): Proxy {
  const token = randomBytes(16).toString('hex');
  // An allowed name must not lead to this computer or to a cloud's metadata service.
  const addresses = createResolvedAddressGuard();
  const tunnels = new WeakSet<Duplex>();
  const options: HttpProxyServerOptions = {
    proxyAuthToken: token,
    lookupFor: (port) => addresses.lookupFor(port),
    async filter(port, spelled, socket, commandId) {
      const host = canonicalizeHost(spelled);
      if (!host) return false;
      const named = THIS_COMPUTER.test(host) ? 'localhost' : host;
      if (!(await mayConnect({ host: named, port, commandId, socket }))) return false;
      // Only now, since a proxy script may look the name up, and a name can carry data out.
      const scheme = tunnels.has(socket) ? 'https' : 'http';
      const { proxy } = await routeTo(new URL(`${scheme}://${isIPv6(named) ? `[${named}]` : named}:${port}`));
      // The library has one parent for all hosts, which it reads as this returns. So each connection takes its own turn.
      await nextTurn();
      options.parentProxy = proxy && resolveParentProxy({ http: proxy.href, https: proxy.href, noProxy: '' });
      return true;
    },
  };
  const server = createHttpProxyServer(options);
  server.prependListener('connect', (_, socket: Duplex) => tunnels.add(socket));
  // An upload waits, unread, for the person's answer.
  server.requestTimeout = 0;
  const sockets = new Set<Duplex>();
  server.on('connection', (socket: Duplex) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  return {
    server,
    url: (port, commandId) => new URL(`http://srt.${commandId}:${token}@127.0.0.1:${port}`),
    dropPassword() {
      const supply = ({ headers }: IncomingMessage): void => {
        headers['proxy-authorization'] ??= `Basic ${btoa(`srt:${token}`)}`;
      };
      server.prependListener('connect', supply).prependListener('request', supply);
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
