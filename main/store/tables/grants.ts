import type { Database } from 'better-sqlite3';

export interface GrantsTable {
  of(sessionId: string): string[];
  add(sessionId: string, covers: string): void;
  all(): { sessionId: string; text: string }[];
  remove(sessionId: string, covers: string): void;
}

export function grantsTable(db: Database): GrantsTable {
  const of = db.prepare<[string], string>('SELECT covers FROM grants WHERE session_id = ?').pluck();
  const add = db.prepare('INSERT OR IGNORE INTO grants VALUES (?, ?)');
  const all = db.prepare<[], { sessionId: string; text: string }>(
    'SELECT session_id AS sessionId, covers AS text FROM grants',
  );
  const remove = db.prepare('DELETE FROM grants WHERE session_id = ? AND covers = ?');
  return {
    all: () => all.all(),
    remove: (sessionId, covers) => void remove.run(sessionId, covers),
    of: (sessionId) => of.all(sessionId),
    add: (sessionId, covers) => void add.run(sessionId, covers),
  };
}
