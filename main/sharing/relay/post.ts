import { once } from 'node:events';
import type { IncomingMessage, RequestOptions } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Reply {
  status: number;
  headers: IncomingMessage['headers'];
  text: string;
}

/** Unlike `fetch`, this takes an agent, and so a proxy. It follows no redirect. */
export async function post(address: URL, body: string, options: RequestOptions): Promise<Reply> {
  const { request } = await (address.protocol === 'https:' ? import('node:https') : import('node:http'));
  const sent = request(address, { method: 'POST', ...options });
  // A fault after the reply has begun also ends the reading of it.
  sent.on('error', () => undefined).end(body);
  const [response] = (await once(sent, 'response', { signal: options.signal })) as [IncomingMessage];
  return { status: response.statusCode ?? 0, headers: response.headers, text: await text(response) };
}
