// `npm run relay [-- --port 8787 --file relay.db]`. RELAY_TOKEN sets the token.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { Receiver } from './receiver.ts';

const { values } = parseArgs({
  options: { port: { type: 'string', default: '8787' }, file: { type: 'string', default: 'relay.db' } },
});
const token = process.env.RELAY_TOKEN ?? randomBytes(18).toString('base64url');
const receiver = new Receiver(values.file, token);

const server = createServer((request, response) => {
  void receiver
    .answer(request)
    .catch((error) => ({ status: 500, body: { error: String(error) } }))
    .then(({ status, body }) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
    );
});
server.on('error', (error) => {
  console.error(`The relay cannot listen: ${error.message}. Choose another port with --port.`);
  process.exit(1);
});
server.listen(Number(values.port), '127.0.0.1', () => {
  console.log(
    `Address: http://127.0.0.1:${(server.address() as AddressInfo).port}\nToken: ${token}\nStoring to ${values.file}`,
  );
});
