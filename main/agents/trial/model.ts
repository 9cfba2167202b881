// A scripted model on loopback. It makes one tool call, and says "Done." to everything else.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { MODEL_APIS, type ScriptedCall } from './model-apis.ts';

export interface ScriptedModel {
  url: string;
  close(): void;
}

async function reply(request: IncomingMessage, response: ServerResponse, call: ScriptedCall): Promise<void> {
  const eventsFor = MODEL_APIS.get(request.url?.split('?')[0] ?? '');
  if (request.method !== 'POST' || !eventsFor) {
    response.writeHead(404).end();
    return;
  }
  const body = await text(request);
  // A request that does not offer the tool is for something else, such as a title.
  const due = body.includes(`"${call.name}"`) && !body.includes(call.id);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsFor(due ? call : undefined).join(''));
}

export async function startScriptedModel(call: ScriptedCall): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    reply(request, response, call).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
