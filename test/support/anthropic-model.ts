import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Block =
  | { type: 'text'; text: string; pauseAfter?: Promise<unknown>; rest?: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; id: string; name: string; input: object };
export type Reply = Block[] | { status: number };

export const say = (text: string): Block => ({ type: 'text', text });
/** Streams `text`, holds the reply open until `pauseAfter` settles, then streams `rest`. */
export const sayInTwo = (text: string, pauseAfter: Promise<unknown>, rest: string): Block => ({
  type: 'text',
  text,
  pauseAfter,
  rest,
});
export const think = (thinking: string): Block => ({ type: 'thinking', thinking });
export const tool = (name: string, input: object): Block => ({
  type: 'tool_use',
  id: `toolu_${randomUUID()}`,
  name,
  input,
});
export const bash = (command: string, description?: string): Block => tool('Bash', { command, description });

const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error' };

async function stream(response: ServerResponse, model: string, blocks: Block[]) {
  const emit = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const usage = { input_tokens: 1000, output_tokens: 1 };
  emit('message_start', {
    message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage },
  });
  for (const [index, block] of blocks.entries()) {
    const delta = (body: object) => emit('content_block_delta', { index, delta: body });
    if (block.type === 'text') {
      emit('content_block_start', { index, content_block: { type: 'text', text: '' } });
      delta({ type: 'text_delta', text: block.text });
      await block.pauseAfter;
      if (block.rest) delta({ type: 'text_delta', text: block.rest });
    } else if (block.type === 'thinking') {
      emit('content_block_start', { index, content_block: { type: 'thinking', thinking: '', signature: '' } });
      delta({ type: 'thinking_delta', thinking: block.thinking });
      delta({ type: 'signature_delta', signature: 'c2lnbmVk' });
    } else {
      emit('content_block_start', { index, content_block: { ...block, input: {} } });
      delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) });
    }
    emit('content_block_stop', { index });
  }
  const stop_reason = blocks.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
  emit('message_delta', { delta: { stop_reason }, usage: { output_tokens: 200 } });
  emit('message_stop', {});
  response.end();
}

/** A Messages API on loopback. Each request takes the next queued reply, or says "Done." */
export async function startAnthropicModel() {
  const queue: Reply[] = [];
  const queuesByOpening = new Map<string, Reply[]>();
  const requests = [];
  const server = createServer((request, response) => {
    if (request.method !== 'POST' || request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
    void json(request).then((body) => {
      requests.push(body);
      const opening = JSON.stringify(body.messages[0]);
      const own = [...queuesByOpening].find(([words]) => opening.includes(words))?.[1];
      const reply = (own ?? queue).shift() ?? [say('Done.')];
      if (Array.isArray(reply)) return stream(response, body.model, reply);
      const error = { type: ERROR_TYPES[reply.status] ?? 'api_error', message: `Scripted ${reply.status}` };
      response.writeHead(reply.status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ type: 'error', error }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    replies: (...replies: Reply[]) => void queue.push(...replies),
    /** Replies for the conversation that opens with `words`, such as a sub-agent's. */
    repliesTo: (words: string, ...replies: Reply[]) => void queuesByOpening.set(words, replies),
    wasTold: (words: string) => requests.some((request) => JSON.stringify(request.messages).includes(words)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
