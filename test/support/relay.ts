import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Receiver } from '../../examples/relay/receiver.ts';
import type { Machine } from './machine.ts';

export const RELAY_TOKEN = 'made-up-relay-token';

/** `drop` and `stall` store the request and lose the reply. Anything else is answered in the receiver's place. */
export type Fault = 'drop' | 'stall' | { status: number; headers?: object; body?: object | string } | undefined;

/** The example receiver, behind a network that fails when told to. */
export async function startRelay(machine: Machine) {
  const receiver = new Receiver(join(machine.root, 'relay.db'), RELAY_TOKEN);
  receiver.db.pragma('synchronous = OFF');
  const requests: { route: string; bytes: number; key: string }[] = [];
  let faultFor: (request: IncomingMessage) => Fault = () => undefined;
  const server = createServer((request, response) => {
    const { url: route, headers } = request;
    requests.push({ route, bytes: Number(headers['content-length']), key: String(headers['idempotency-key']) });
    const fault = faultFor(request);
    const reply = ({ status, headers: extra = {}, body = {} }) =>
      response.writeHead(status, { ...extra }).end(typeof body === 'string' ? body : JSON.stringify(body));
    if (typeof fault === 'object') return reply(fault);
    receiver.answer(request).then(
      (answer) => (fault === 'drop' ? request.socket.destroy() : fault === 'stall' || reply(answer)),
      () => request.socket.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const rows = (sql: string) => receiver.db.prepare(sql).all();
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    fail: (how?: typeof faultFor) => void (faultFor = how ?? (() => undefined)),
    count: () => rows('SELECT count(*) AS count FROM records')[0].count,
    records: () =>
      rows('SELECT * FROM records ORDER BY arrival').map((row) => ({ ...row, ...JSON.parse(row.payload) })),
    texts: () => rows("SELECT payload ->> 'text' AS text FROM records ORDER BY arrival").map(({ text }) => text),
    /** The generations that have arrived whole. */
    archives: () =>
      rows(`SELECT generation, max(dropped_bytes) AS droppedBytes, group_concat(text, '' ORDER BY position) AS text
            FROM chunks GROUP BY session_id, generation HAVING max(last)`),
    generationsBegun: () => rows('SELECT DISTINCT session_id, generation FROM chunks').length,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
