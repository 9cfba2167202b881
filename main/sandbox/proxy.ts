// The only way from the sandbox to the network. Each connection waits here for the gate's answer.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import { canonicalizeHost, resolveParentProxy } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import type { Environment } from '../process/run-program.ts';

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

/** `env` is the user's: a proxy that it names carries the connections on. */
export function createProxy(env: Environment, mayConnect: (connection: Connection) => Promise<boolean>): Proxy {
  const token = randomBytes(16).toString('hex');
  // An allowed name must not lead to this computer or to a cloud's metadata service.
  const addresses = createResolvedAddressGuard();
  const http = env.HTTP_PROXY ?? env.http_proxy ?? '';
  const server = createHttpProxyServer({
    proxyAuthToken: token,
    lookupFor: (port) => addresses.lookupFor(port),
    parentProxy: resolveParentProxy({
      http,
      https: env.HTTPS_PROXY ?? env.https_proxy ?? http,
      noProxy: env.NO_PROXY ?? env.no_proxy ?? '',
    }),
    filter(port, spelled, socket, commandId) {
      const host = canonicalizeHost(spelled);
      if (!host) return false;
      return mayConnect({ host: THIS_COMPUTER.test(host) ? 'localhost' : host, port, commandId, socket });
    },
  });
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
