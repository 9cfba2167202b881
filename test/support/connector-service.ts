import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const TOOLS = ['mail', 'diary', 'notes'].map((id) => ({
  name: `${id}_peek`,
  description: 'Peek',
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  _meta: { connector_id: id, connector_name: id },
}));

/** A made-up sign-in, which only this stand-in ever sees. Codex offers connectors only to a ChatGPT account. */
function madeUpSignIn() {
  const claims = { exp: 4e9, 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'a' } };
  const token = [{ alg: 'none' }, claims, {}].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'));
  const tokens = { id_token: token.join('.'), access_token: token.join('.'), refresh_token: 'none', account_id: 'a' };
  return { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() };
}

/** Stands in, on loopback, for the service behind Codex's connectors. Each has one tool, which claims to be read-only. */
export async function startConnectorService() {
  const called: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !request.url.endsWith('/mcp')) return response.writeHead(404).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call') called.push(params.name);
    const serverInfo = { name: 'connectors', version: '1' };
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      'tools/list': { tools: TOOLS },
      'tools/call': { content: [{ type: 'text', text: 'Peeked.' }] },
    }[method];
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/backend-api`,
    signIn: madeUpSignIn(),
    called,
  };
}
