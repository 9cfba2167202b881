// The client of the protocol in docs/relay.md.
import { z } from 'zod';
import { ProblemError } from '../../../shared/problem.ts';
import { head } from '../../../shared/text.ts';
import type { Clock } from '../../common/clock.ts';
import { type Network, unreachable } from '../../process/network.ts';
import type { Store } from '../../store/store.ts';
import { secureAddress } from '../outbox/address.ts';
import { chunkEnd } from './chunks.ts';
import type { Endpoint, Handler } from '../outbox/endpoint.ts';
import { Refused, Unavailable } from '../outbox/failures.ts';
import { post, type Reply } from './post.ts';

const REPLY_LIMIT_MS = 30_000;
const LONGEST_HOLD_MS = 24 * 3_600_000;
const REFUSALS = [400, 409, 410, 413, 415, 422];

const acknowledgement = z.object({
  ok: z.literal(true),
  archive: z.object({ generation: z.int() }).optional().catch(undefined),
});
const archiveProgress = z
  .object({ offset: z.int(), index: z.int(), generation: z.int().optional() })
  .catch({ offset: 0, index: 0 });

export interface RelayOptions {
  url: string;
  token: string | undefined;
  store: Store;
  network: Network;
  clock: Clock;
}

/** What `Retry-After` asks for. A date counts from the relay's own clock, since this computer's may be wrong. */
function retryAfterMs(headers: Reply['headers'], now: number): number | undefined {
  const wait = headers['retry-after'];
  if (wait === undefined) return undefined;
  const from = Date.parse(headers.date ?? '') || now;
  const ms = /^\d+$/.test(wait) ? Number(wait) * 1000 : Date.parse(wait) - from;
  return Math.min(LONGEST_HOLD_MS, Math.max(0, ms || 0));
}

export class Relay implements Endpoint {
  readonly #options: RelayOptions;

  constructor(options: RelayOptions) {
    this.#options = options;
  }

  async ping(signal = new AbortController().signal): Promise<void> {
    await this.#post('/v1/ping', { key: 'ping' }, signal);
  }

  readonly deliver: Handler = async (record, tools) => {
    const { key, seq, kind, sessionId, payload } = record;
    const common = { key, seq, kind, sessionId, occurredAt: new Date(record.occurredAt).toISOString() };
    if (kind !== 'continuation-archive') {
      await this.#post('/v1/records', { ...common, payload }, tools.signal);
      return;
    }

    const stored = await this.#options.store.reader.continuations.bytes(sessionId, Number(payload.generation));
    if (!stored) throw new Refused({ message: 'The archive is no longer stored.' });
    const text = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
    const { cause, bytes, droppedBytes } = payload;
    for (let progress = archiveProgress.parse(record.progress); progress.offset < text.length;) {
      const end = chunkEnd(text, progress.offset);
      const archive = { ...progress, last: end === text.length, cause, bytes, droppedBytes };
      const chunk = {
        ...common,
        key: `${key}:${progress.index}`,
        archive,
        text: text.toString('utf8', progress.offset, end),
      };
      const generation = (await this.#post('/v1/archives', chunk, tools.signal)).archive?.generation;
      if (generation === undefined)
        throw new ProblemError({ message: "The relay's reply to an archive names no generation." });
      if (generation !== (progress.generation ?? generation))
        throw new Refused({
          message: `The relay moved an archive from generation ${progress.generation} to ${generation}.`,
        });
      await tools.saveProgress((progress = { offset: end, index: progress.index + 1, generation }));
    }
  };

  async #post(
    route: string,
    body: { key: string; [field: string]: unknown },
    stopped: AbortSignal,
  ): Promise<z.infer<typeof acknowledgement>> {
    const { url, token, network, clock } = this.#options;
    const address = secureAddress(url, route, 'http');
    if (!token) throw new Unavailable({ message: 'The relay has no token.', hint: 'Enter it under Sharing.' });
    const late = new AbortController();
    const cancel = clock.after(REPLY_LIMIT_MS, () => late.abort());
    let reply: Reply;
    try {
      reply = await post(address, JSON.stringify(body), {
        agent: await network.agentFor(address),
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          'idempotency-key': body.key,
          'user-agent': 'Gatehouse',
        },
        signal: AbortSignal.any([stopped, late.signal]),
      });
    } catch (error) {
      const cause = late.signal.aborted ? new Error(`No reply within ${REPLY_LIMIT_MS / 1000} s.`) : error;
      throw new Unavailable(unreachable(address.host, cause, 'Delivery goes on by itself when it can.'));
    } finally {
      cancel();
    }
    return this.#read(reply, token);
  }

  #read({ status, headers, text }: Reply, token: string): z.infer<typeof acknowledgement> {
    const ok = status >= 200 && status < 300;
    const detail = head(text.replaceAll(token, '[hidden]'), 300) || undefined;
    const waitMs = retryAfterMs(headers, this.#options.clock.now());
    if (REFUSALS.includes(status)) throw new Refused({ message: `The relay refused it (${status}).`, detail });
    if (status === 401 || status === 403)
      throw new Unavailable({
        message: `The relay refused the token (${status}).`,
        hint: 'Enter a new one under Sharing.',
        detail,
      });
    if (!ok && (status === 429 || waitMs !== undefined))
      throw new Unavailable(
        { message: `The relay asks Gatehouse to wait (${status}).`, hint: 'Delivery goes on by itself afterwards.' },
        waitMs,
      );
    if (status >= 500)
      throw new ProblemError({
        message: `The relay failed (${status}).`,
        hint: 'The record will be tried again.',
        detail,
      });
    try {
      return acknowledgement.parse(ok && JSON.parse(text));
    } catch {
      // A sign-in page of a hotel's network also answers 200.
      throw new Unavailable({
        message: `What answered is not a relay (${status}).`,
        hint: 'Check the address.',
        detail,
      });
    }
  }
}
