import type { Database } from 'better-sqlite3';
import { deflateSync, inflateSync } from 'node:zlib';
import { MAX_ARCHIVE_BYTES } from '../../../shared/sharing.ts';
import { itemAsText } from '../../../shared/transcript-text.ts';
import type { Item } from '../../../shared/transcript.ts';

export interface Generation {
  generation: number;
  /** The first item that it does not hold. */
  upTo: number;
  bytes: number;
  droppedBytes: number;
  packed: Uint8Array;
}

export interface ContinuationsTable {
  /** The next generation: what is new before that item, if anything is. Slow, so it is for a reader. */
  draft(sessionId: string, before?: number): Generation | undefined;
  put(sessionId: string, generation: Generation): void;
  bytes(sessionId: string, generation: number): Uint8Array | undefined;
  /** Removes the archives of deleted sessions, once no record needs them. */
  sweep(): void;
}

/** The last `most` bytes, or a few less so as to start at a character. */
export function lastBytes(bytes: Buffer, most: number): Buffer {
  let from = Math.max(0, bytes.length - most);
  while (((bytes[from] ?? 0) & 0xc0) === 0x80) from++;
  return bytes.subarray(from);
}

export function continuationsTable(db: Database): ContinuationsTable {
  const last = db.prepare<[string], { generation: number; upTo: number }>(
    'SELECT generation, up_to AS upTo FROM archives WHERE session_id = ? ORDER BY generation DESC LIMIT 1',
  );
  const since = db
    .prepare<[string, number, number], string>(
      'SELECT coalesce(whole, preview) FROM items LEFT JOIN item_bodies ON item_id = id WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq DESC',
    )
    .pluck();
  const put = db.prepare('INSERT INTO archives VALUES (?, ?, ?, ?)');
  const packed = db
    .prepare<[string, number], Buffer>('SELECT packed FROM archives WHERE session_id = ? AND generation = ?')
    .pluck();
  const sweep = db.prepare(
    'DELETE FROM archives WHERE session_id NOT IN (SELECT id FROM sessions) AND session_id NOT IN (SELECT session_id FROM outbox WHERE archives)',
  );

  function sinceLastGeneration(sessionId: string, before = Infinity): { text: Buffer; total: number; upTo: number } {
    const pieces: Buffer[] = [];
    let total = 0;
    let upTo = 0;
    for (const json of since.iterate(sessionId, last.get(sessionId)?.upTo ?? 0, before)) {
      const item = JSON.parse(json) as Item;
      // A generation goes to the relay.
      const piece = Buffer.from(item.imported ? '' : itemAsText(item));
      if (total < MAX_ARCHIVE_BYTES) pieces.push(piece);
      total = total + piece.length;
      upTo = Math.max(upTo, item.seq + 1);
    }
    return { text: lastBytes(Buffer.concat(pieces.reverse()), MAX_ARCHIVE_BYTES), total, upTo };
  }
  const bytes = (sessionId: string, generation: number): Buffer | undefined =>
    packed.all(sessionId, generation).map((blob) => inflateSync(blob))[0];

  return {
    draft(sessionId, before) {
      const { text, total, upTo } = sinceLastGeneration(sessionId, before);
      const generation = (last.get(sessionId)?.generation ?? 0) + 1;
      return total === 0
        ? undefined
        : {
            generation,
            upTo,
            bytes: text.length,
            droppedBytes: total - text.length,
            packed: deflateSync(text, { level: 1 }),
          };
    },
    put: (sessionId, { generation, upTo, packed: blob }) => void put.run(sessionId, generation, upTo, blob),
    bytes,
    sweep: () => void sweep.run(),
  };
}
