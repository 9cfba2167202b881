import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import type { Backlog, Destination, OutboxRecord } from '../../../shared/sharing.ts';
import type { Report } from '../reports.ts';

/** Records of one lane go in order. */
export interface Lane {
  destination: Destination;
  sessionId: string;
  archives: boolean;
}

export interface OutboxTable {
  add(destination: Destination, sessionId: string, report: Report): Lane;
  lanes(destination: Destination): Lane[];
  /** The lane's first record, after removing the one that has been delivered. */
  next(lane: Lane, delivered?: number): OutboxRecord | undefined;
  saveProgress(seq: number, progress: unknown): void;
  setPoison(seq: number, reason: string): void;
  /** Puts one refused record, or all of them, back into its lane. */
  retryPoisoned(seq: number | 'all'): void;
  discardPoisoned(seq: number | 'all'): void;
  clear(destination: Destination): void;
  poisoned(): OutboxRecord[];
  size(destination: Destination): Omit<Backlog, 'behind'> & { bytes: number };
}

type Row = Omit<OutboxRecord, 'payload' | 'progress' | 'poison'> & {
  payload: string;
  progress: string | null;
  poison: string | null;
};

const COLUMNS =
  'seq, destination, session_id AS sessionId, kind, key, occurred_at AS occurredAt, payload, progress, poison';
const MOST_POISONED_LISTED = 200;

const rangeOf = (seq: number | 'all'): number[] => (seq === 'all' ? [0, Number.MAX_SAFE_INTEGER] : [seq, seq]);

const toRecord = (row: Row): OutboxRecord => ({
  ...row,
  payload: JSON.parse(row.payload) as OutboxRecord['payload'],
  progress: row.progress ? (JSON.parse(row.progress) as unknown) : undefined,
  poison: row.poison ?? undefined,
});

export function outboxTable(db: Database): OutboxTable {
  const add = db.prepare(
    'INSERT INTO outbox (destination, session_id, archives, kind, key, occurred_at, payload) VALUES (?, ?, ?, ?, ?, ?, ?)',
  );
  const lanes = db.prepare<[string], { sessionId: string; archives: number }>(
    'SELECT DISTINCT session_id AS sessionId, archives FROM outbox WHERE destination = ? AND poison IS NULL',
  );
  const first = db.prepare<[string, string, number], Row>(
    `SELECT ${COLUMNS} FROM outbox WHERE destination = ? AND session_id = ? AND archives = ? AND poison IS NULL ORDER BY seq LIMIT 1`,
  );
  const remove = db.prepare('DELETE FROM outbox WHERE seq = ?');
  const clear = db.prepare('DELETE FROM outbox WHERE destination = ?');
  const progress = db.prepare('UPDATE outbox SET progress = ? WHERE seq = ?');
  const poison = db.prepare('UPDATE outbox SET poison = ? WHERE seq = ?');
  const retry = db.prepare('UPDATE outbox SET poison = NULL WHERE poison IS NOT NULL AND seq BETWEEN ? AND ?');
  const discard = db.prepare('DELETE FROM outbox WHERE poison IS NOT NULL AND seq BETWEEN ? AND ?');
  const poisoned = db.prepare<[], Row>(
    `SELECT ${COLUMNS} FROM outbox WHERE poison IS NOT NULL ORDER BY seq LIMIT ${MOST_POISONED_LISTED}`,
  );
  const size = db.prepare<[string], ReturnType<OutboxTable['size']>>(
    'SELECT records - poisoned AS waiting, poisoned, bytes FROM destinations WHERE name = ?',
  );
  return {
    add(destination, sessionId, { kind, occurredAt, payload }) {
      const archives = kind === 'continuation-archive';
      add.run(destination, sessionId, Number(archives), kind, randomUUID(), occurredAt, JSON.stringify(payload));
      return { destination, sessionId, archives };
    },
    lanes: (destination) =>
      lanes.all(destination).map(({ sessionId, archives }) => ({ destination, sessionId, archives: archives === 1 })),
    next({ destination, sessionId, archives }, delivered) {
      if (delivered !== undefined) remove.run(delivered);
      return first.all(destination, sessionId, Number(archives)).map(toRecord)[0];
    },
    saveProgress: (seq, value) => void progress.run(JSON.stringify(value), seq),
    setPoison: (seq, reason) => void poison.run(reason, seq),
    retryPoisoned: (seq) => void retry.run(rangeOf(seq)),
    discardPoisoned: (seq) => void discard.run(rangeOf(seq)),
    clear: (destination) => void clear.run(destination),
    poisoned: () => poisoned.all().map(toRecord),
    size: (destination) => size.get(destination) ?? { waiting: 0, poisoned: 0, bytes: 0 },
  };
}
