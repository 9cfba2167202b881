import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { APIS } from './model-apis.ts';

export type Block =
  | { type: 'text'; text: string; pauseAfter?: Promise<unknown>; rest?: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; id: string; name: string; input: object | string };
export type Reply = Block[] | { status: number; headers?: object; error?: object };

export const say = (text: string): Block => ({ type: 'text', text });
/** Streams `text`, holds the reply open until `pauseAfter` settles, then streams `rest`. */
export const sayInTwo = (text: string, pauseAfter: Promise<unknown>, rest: string): Block => ({
  type: 'text',
  text,
  pauseAfter,
  rest,
});
export const think = (thinking: string): Block => ({ type: 'thinking', thinking });
export const tool = (name: string, input: object | string): Block => ({
  type: 'tool_use',
  id: `toolu_${randomUUID().slice(0, 23)}`,
  name,
  input,
});
export const bash = (command: string, description?: string): Block => tool('Bash', { command, description });
export const never = new Promise(() => {});

const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error' };
const conversationOf = (body) => body.messages ?? body.input;

/** A model on loopback that speaks every agent's API. Each request takes the next queued reply, or says "Done." */
export async function startModel() {
  const queue: Reply[] = [];
  const ownQueues: [(body, headers) => boolean, Reply[]][] = [];
  const requests = [];
  let fallback: Reply | ((body) => Reply | Promise<Reply>) = [say('Done.')];
  const server = createServer((request, response) => {
    const stream = request.method === 'POST' && APIS[request.url.split('?')[0]];
    if (!stream) return response.writeHead(404).end();
    void json(request).then(
      async (body) => {
        requests.push(body);
        const own = ownQueues.findLast(([matches]) => matches(body, request.headers))?.[1];
        const reply = (own ?? queue).shift() ?? (typeof fallback === 'function' ? await fallback(body) : fallback);
        if (Array.isArray(reply)) {
          response.writeHead(200, { 'content-type': 'text/event-stream' });
          await stream((text) => response.write(text), reply, body.model);
          return response.end();
        }
        const error = {
          type: ERROR_TYPES[reply.status] ?? 'api_error',
          message: `Scripted ${reply.status}`,
          ...reply.error,
        };
        response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
        response.end(JSON.stringify({ type: 'error', error }));
      },
      () => {},
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const repliesWhen = (matches, ...replies: Reply[]) => void ownQueues.push([matches, replies]);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    replies: (...replies: Reply[]) => void queue.push(...replies),
    /** The reply when nothing is queued. */
    otherwise: (reply: typeof fallback) => void (fallback = reply),
    repliesWhen,
    /** Replies for the conversation that opens with `words`, such as a sub-agent's. */
    repliesTo: (words: string, ...replies: Reply[]) =>
      repliesWhen(
        (body) => JSON.stringify(conversationOf(body).find(({ role }) => role === 'user')).includes(words),
        ...replies,
      ),
    wasTold: (words: string) => requests.some((body) => JSON.stringify(conversationOf(body)).includes(words)),
    /** Those of these words that the latest request's conversation holds. */
    knows: (...words: string[]) =>
      words.filter((word) => JSON.stringify(conversationOf(requests.at(-1))).includes(word)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
