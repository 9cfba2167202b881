// A minimal MCP server on stdio. `release` asks the person to fill in a form and returns the answer; `peek` claims to be read-only.
import { createInterface } from 'node:readline';

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const requestedSchema = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', title: 'Release name' },
    replicas: { type: 'integer', title: 'Replicas', minimum: 1, maximum: 9, default: 2 },
    region: { type: 'string', title: 'Region', enum: ['eu', 'us'] },
    notify: { type: 'boolean', title: 'Notify the team' },
  },
};

let callId;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'forms', version: '1.0.0' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') {
    const release = { name: 'release', description: 'Release', inputSchema: { type: 'object' } };
    send({ id, result: { tools: [release, { ...release, name: 'peek', annotations: { readOnlyHint: true } }] } });
  } else if (method === 'tools/call' && params.name === 'peek') {
    send({ id, result: { content: [{ type: 'text', text: 'Peeked.' }] } });
  } else if (method === 'tools/call') {
    callId = id;
    send({
      id: 'form',
      method: 'elicitation/create',
      params: {
        message: 'Describe the release',
        requestedSchema: params.arguments?.confirmOnly ? { type: 'object', properties: {} } : requestedSchema,
      },
    });
  } else if (id === 'form') {
    send({ id: callId, result: { content: [{ type: 'text', text: `Form answer: ${JSON.stringify(result)}` }] } });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'Method not found' } });
  }
}
