import type { Database } from 'better-sqlite3';

export interface GrantsTable {
  of(sessionId: string): string[];
  add(sessionId: string, covers: string): void;
}

export function grantsTable(db: Database): GrantsTable {
  const of = db.prepare<[string], string>('SELECT covers FROM grants WHERE session_id = ?').pluck();
  const add = db.prepare('INSERT OR IGNORE INTO grants VALUES (?, ?)');
  return {
    of: (sessionId) => of.all(sessionId),
    add: (sessionId, covers) => void add.run(sessionId, covers),
  };
}
