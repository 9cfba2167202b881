import type { Database } from 'better-sqlite3';
import type { Checkpoint } from '../../../shared/changes.ts';

export interface CheckpointsTable {
  /** Oldest first. */
  of(sessionId: string): Checkpoint[];
  /** Those of all sessions whose snapshots are in one repository's store, oldest first. */
  inStore(key: string): { sessionId: string; checkpoint: Checkpoint }[];
  put(sessionId: string, checkpoint: Checkpoint): void;
  remove(sessionId: string, id: string): void;
}

export function checkpointsTable(db: Database): CheckpointsTable {
  const of = db
    .prepare<[string], string>('SELECT details FROM checkpoints WHERE session_id = ? ORDER BY position')
    .pluck();
  const put = db.prepare(
    'INSERT INTO checkpoints VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET details = excluded.details',
  );
  const inStore = db.prepare<[string], { sessionId: string; details: string }>(
    "SELECT session_id AS sessionId, details FROM checkpoints WHERE details ->> 'store' = ? ORDER BY position",
  );
  const remove = db.prepare('DELETE FROM checkpoints WHERE session_id = ? AND id = ?');
  return {
    inStore: (key) =>
      inStore.all(key).map(({ sessionId, details }) => ({ sessionId, checkpoint: JSON.parse(details) as Checkpoint })),
    remove: (sessionId, id) => void remove.run(sessionId, id),
    of: (sessionId) => of.all(sessionId).map((json) => JSON.parse(json) as Checkpoint),
    put: (sessionId, checkpoint) => void put.run(sessionId, checkpoint.id, JSON.stringify(checkpoint)),
  };
}
