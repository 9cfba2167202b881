import type { Database } from 'better-sqlite3';
import type { Session } from '../../../shared/session.ts';

export interface SessionsTable {
  all(): Session[];
  put(session: Session): void;
  remove(id: string): void;
  resumeToken(id: string): string | undefined;
  setResumeToken(id: string, token: string | undefined): void;
}

type Columns = 'id' | 'repoPath' | 'folder' | 'agentId' | 'mode' | 'state' | 'createdAt' | 'updatedAt';
type Row = Pick<Session, Columns> & { details: string };

/** The other fields, stored as JSON. `pendingNote` is stored under its released name. */
type Details = Omit<Session, Columns | 'pendingNote'> & { untold?: string };

function sessionOf({ details, ...columns }: Row): Session {
  const { untold, ...rest } = JSON.parse(details) as Details;
  return { ...rest, ...columns, ...(untold === undefined ? {} : { pendingNote: untold }) };
}

export function sessionsTable(db: Database): SessionsTable {
  const all = db.prepare<[], Row>(`
    SELECT id, repo_path AS repoPath, folder, agent_id AS agentId, mode, state,
      created_at AS createdAt, updated_at AS updatedAt, details
    FROM sessions ORDER BY created_at`);
  const put = db.prepare<Row>(`
    INSERT INTO sessions (id, repo_path, folder, agent_id, mode, state, created_at, updated_at, details)
    VALUES (:id, :repoPath, :folder, :agentId, :mode, :state, :createdAt, :updatedAt, :details)
    ON CONFLICT DO UPDATE SET folder = :folder, mode = :mode, state = :state, updated_at = :updatedAt, details = :details`);
  const token = db.prepare<[string], string | null>('SELECT resume_token FROM sessions WHERE id = ?').pluck();
  const setToken = db.prepare('UPDATE sessions SET resume_token = ? WHERE id = ?');
  const remove = db.prepare('DELETE FROM sessions WHERE id = ?');
  return {
    all: () => all.all().map(sessionOf),
    put({ id, repoPath, folder, agentId, mode, state, createdAt, updatedAt, pendingNote, ...rest }) {
      const details = JSON.stringify({ ...rest, untold: pendingNote } satisfies Details);
      put.run({ id, repoPath, folder, agentId, mode, state, createdAt, updatedAt, details });
    },
    remove: (id) => void remove.run(id),
    resumeToken: (id) => token.get(id) ?? undefined,
    setResumeToken: (id, value) => void setToken.run(value ?? null, id),
  };
}
