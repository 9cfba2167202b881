// A company's network on loopback: its own certificate authority, and a proxy that alone knows the way to its hosts.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';

function issue(folder: string, hosts: string[]) {
  mkdirSync(folder, { recursive: true });
  const certify = (name: string, ...more: string[]) =>
    execFileSync(
      'openssl',
      [
        ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '2'],
        ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.pem`, ...more],
      ],
      { cwd: folder, stdio: 'pipe' },
    );
  certify('authority');
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`;
  certify(
    'host',
    '-CA',
    'authority.pem',
    '-CAkey',
    'authority.key',
    '-addext',
    names,
    '-addext',
    'basicConstraints=CA:FALSE',
  );
  const [key, cert] = ['host.key', 'host.pem'].map((name) => readFileSync(join(folder, name)));
  return { key, cert, authority: join(folder, 'authority.pem') };
}

/** `hosts` gives the plain server on loopback behind each made-up name. The proxy connects to nothing else. */
export async function startCompanyNetwork(folder: string, hosts: Record<string, string>, login?: string) {
  const { authority, ...identity } = issue(join(folder, 'authority'), Object.keys(hosts));
  const sockets = new Set<Socket>();
  function splice(near: Socket, port: number) {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => [near.destroy(), far.destroy()]));
    near.pipe(far).pipe(near);
  }
  const front = createTlsServer(identity, (socket) => splice(socket, Number(new URL(hosts[socket.servername]).port)));
  const tunnels: string[] = [];
  const proxy = createServer((_, response) => response.writeHead(403).end()).on(
    'connect',
    ({ url, headers }, socket) => {
      socket.on('error', () => {});
      if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`)
        return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      if (!hosts[url.split(':')[0]]) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      splice(socket, front.address().port);
    },
  );
  await Promise.all([front, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  return {
    authority,
    proxy: `127.0.0.1:${proxy.address().port}`,
    tunnels,
    close() {
      for (const socket of sockets) socket.destroy();
      for (const server of [front, proxy]) server.close();
    },
  };
}
