import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { until } from './core.ts';

const PROTOCOL_HEADERS = ['authorization', 'content-type', 'idempotency-key'];

/** A relay that keeps each request that it accepts. `statusFor` can make it refuse. */
export async function startRecordingRelay(statusFor = () => 200) {
  const requests = [];
  const server = createServer((request, response) => {
    void json(request).then(
      (body) => {
        const status = statusFor();
        const headers = Object.fromEntries(PROTOCOL_HEADERS.map((name) => [name, request.headers[name]]));
        if (status === 200) requests.push({ method: request.method, route: request.url, headers, body });
        response.writeHead(status).end(JSON.stringify({ ok: status === 200, archive: { generation: 7 } }));
      },
      () => {},
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Has the app send all that it holds, refused records too. Returns the requests in the order of the outbox. */
    async receiveAll(app) {
      await app.testRelay();
      for (const { seq } of await app.refusedRecords()) await app.retryRecord(seq);
      await until(async () => {
        const { waiting, behind } = await app.relayStatus();
        return waiting === 0 && !behind;
      });
      // A request can come twice, and sessions are delivered side by side.
      const distinct = new Map(requests.map((request) => [request.body.key, request]));
      return [...distinct.values()].sort((a, b) => (a.body.seq ?? 0) - (b.body.seq ?? 0));
    },
  };
}
