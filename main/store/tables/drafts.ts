import type { Database } from 'better-sqlite3';

export interface DraftsTable {
  get(sessionId: string): string;
  put(sessionId: string, text: string): void;
}

export function draftsTable(db: Database): DraftsTable {
  const get = db.prepare<[string], string>('SELECT text FROM drafts WHERE session_id = ?').pluck();
  const put = db.prepare('INSERT OR REPLACE INTO drafts VALUES (?, ?)');
  return {
    get: (sessionId) => get.get(sessionId) ?? '',
    put: (sessionId, text) => void put.run(sessionId, text),
  };
}
