import type { Database, Statement } from 'better-sqlite3';
import type { LineComment } from '../../../shared/changes.ts';

export interface DraftsTable {
  get(sessionId: string): string;
  put(sessionId: string, text: string): void;
  comments(sessionId: string): LineComment[];
  putComments(sessionId: string, comments: LineComment[]): void;
}

export function draftsTable(db: Database): DraftsTable {
  const get = db.prepare<[string], string>('SELECT text FROM drafts WHERE session_id = ?').pluck();
  const comments = db.prepare<[string], string>('SELECT comments FROM drafts WHERE session_id = ?').pluck();
  // A draft can be saved just after its session was deleted.
  const setter = (column: string): Statement =>
    db.prepare(
      `INSERT INTO drafts (session_id, ${column}) SELECT id, ? FROM sessions WHERE id = ? ON CONFLICT DO UPDATE SET ${column} = excluded.${column}`,
    );
  const put = setter('text');
  const putComments = setter('comments');
  return {
    get: (sessionId) => get.get(sessionId) ?? '',
    put: (sessionId, text) => void put.run(text, sessionId),
    comments: (sessionId) => JSON.parse(comments.get(sessionId) ?? '[]') as LineComment[],
    putComments: (sessionId, all) => void putComments.run(JSON.stringify(all), sessionId),
  };
}
