// A small relay, as docs/relay.md specifies it: it stores to SQLite and removes duplicates.
import Sqlite, { type Database } from 'better-sqlite3';
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { z } from 'zod';

const MAX_BODY_BYTES: Record<string, number> = {
  '/v1/ping': 1024,
  '/v1/records': 8 * 2 ** 20,
  '/v1/archives': 64 * 1024 - 1,
};

const common = z.object({
  key: z.string().min(1),
  seq: z.int(),
  kind: z.string(),
  sessionId: z.string(),
  occurredAt: z.iso.datetime(),
});
const record = common.extend({ payload: z.record(z.string(), z.unknown()) });
const chunk = common.extend({
  text: z.string(),
  archive: z.object({
    index: z.int().min(0),
    offset: z.int().min(0),
    last: z.boolean(),
    generation: z.int().optional(),
    droppedBytes: z.int(),
  }),
});

export interface Answer {
  status: number;
  body: object;
}

const refusal = (status: number, error: string): Answer => ({ status, body: { error } });
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export class Receiver {
  readonly db: Database;
  readonly #token: string;

  constructor(file: string, token: string) {
    this.#token = token;
    this.db = new Sqlite(file);
    this.db.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      CREATE TABLE IF NOT EXISTS records (arrival INTEGER PRIMARY KEY, key TEXT UNIQUE, seq, kind, session_id, occurred_at, payload);
      CREATE TABLE IF NOT EXISTS chunks (key TEXT PRIMARY KEY, session_id, generation, position, last, dropped_bytes, text, UNIQUE (session_id, generation, position))`);
  }

  async answer(request: IncomingMessage): Promise<Answer> {
    const route = request.url ?? '';
    const limit = request.method === 'POST' && Object.hasOwn(MAX_BODY_BYTES, route) ? MAX_BODY_BYTES[route] : undefined;
    if (!timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${this.#token}`)))
      return refusal(401, 'Wrong token.');
    if (!limit) return refusal(404, 'No such route.');
    if (!(Number(request.headers['content-length']) <= limit))
      return refusal(413, `A body holds at most ${limit} bytes.`);
    const text = Buffer.concat((await request.toArray()) as Buffer[]).toString();
    try {
      const body: unknown = JSON.parse(text);
      return route === '/v1/records'
        ? this.#record(record.parse(body))
        : route === '/v1/archives'
          ? this.#chunk(chunk.parse(body))
          : { status: 200, body: { ok: true } };
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof z.ZodError) return refusal(400, error.message);
      throw error;
    }
  }

  #record({ key, seq, kind, sessionId, occurredAt, payload }: z.infer<typeof record>): Answer {
    this.db
      .prepare('INSERT OR IGNORE INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?)')
      .run(key, seq, kind, sessionId, occurredAt, JSON.stringify(payload));
    return { status: 200, body: { ok: true } };
  }

  #chunk({ key, sessionId, text, archive }: z.infer<typeof chunk>): Answer {
    const number = (sql: string, ...values: unknown[]): number | undefined =>
      this.db
        .prepare<unknown[], number | null>(sql)
        .pluck()
        .get(...values) ?? undefined;
    const repeated = number('SELECT generation FROM chunks WHERE key = ?', key);
    const generation =
      repeated ??
      (archive.index === 0
        ? (number('SELECT max(generation) FROM chunks WHERE session_id = ?', sessionId) ?? 0) + 1
        : archive.generation);
    if (repeated === undefined) {
      const stored = number(
        'SELECT count(*) FROM chunks WHERE session_id = ? AND generation = ?',
        sessionId,
        generation ?? null,
      );
      if (stored !== archive.index) return refusal(409, 'This chunk does not follow the last one of its generation.');
      this.db
        .prepare('INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)')
        .run(key, sessionId, generation, archive.index, Number(archive.last), archive.droppedBytes, text);
    }
    return { status: 200, body: { ok: true, archive: { generation } } };
  }
}
