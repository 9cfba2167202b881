import { once } from 'node:events';
import { createServer } from 'node:http';

/** A service on the computer's own localhost, which counts its requests. */
export async function startService() {
  const server = createServer((_, response) => response.end(`answer ${++service.requests}\n`)).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const service = { address: `localhost:${server.address().port}`, requests: 0 };
  return service;
}
