import type { Database } from 'better-sqlite3';
import type { Checkpoint } from '../../../shared/changes.ts';

export interface CheckpointsTable {
  /** Oldest first. */
  of(sessionId: string): Checkpoint[];
  put(sessionId: string, checkpoint: Checkpoint): void;
}

export function checkpointsTable(db: Database): CheckpointsTable {
  const of = db
    .prepare<[string], string>('SELECT details FROM checkpoints WHERE session_id = ? ORDER BY position')
    .pluck();
  const put = db.prepare(
    'INSERT INTO checkpoints VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET details = excluded.details',
  );
  return {
    of: (sessionId) => of.all(sessionId).map((json) => JSON.parse(json) as Checkpoint),
    put: (sessionId, checkpoint) => void put.run(sessionId, checkpoint.id, JSON.stringify(checkpoint)),
  };
}
