import type { Database } from 'better-sqlite3';

/** Operations that have begun and not ended. */
export interface IntentsTable {
  /** Oldest first. */
  of(kind: string): { id: string; details: unknown }[];
  put(id: string, kind: string, details: unknown): void;
  remove(id: string): void;
}

export function intentsTable(db: Database): IntentsTable {
  const of = db.prepare<[string], { id: string; details: string }>(
    'SELECT id, details FROM intents WHERE kind = ? ORDER BY rowid',
  );
  const put = db.prepare('INSERT INTO intents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET details = excluded.details');
  const remove = db.prepare('DELETE FROM intents WHERE id = ?');
  return {
    of: (kind) => of.all(kind).map(({ id, details }) => ({ id, details: JSON.parse(details) as unknown })),
    put: (id, kind, details) => void put.run(id, kind, JSON.stringify(details)),
    remove: (id) => void remove.run(id),
  };
}
