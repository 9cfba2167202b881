import type { Database } from 'better-sqlite3';
import type { Repo, RepoStatus } from '../../../shared/repo.ts';

export interface ReposTable {
  all(): Repo[];
  put(repo: Repo): void;
  remove(path: string): void;
}

type Row = Omit<Repo, 'status'> & { status: string | null };

export function reposTable(db: Database): ReposTable {
  const all = db.prepare<[], Row>('SELECT path, name, origin, status FROM repos');
  const put = db.prepare<Row>('INSERT OR REPLACE INTO repos VALUES (:path, :name, :origin, :status)');
  const remove = db.prepare('DELETE FROM repos WHERE path = ?');
  return {
    all: () =>
      all.all().map((row) => ({ ...row, status: row.status ? (JSON.parse(row.status) as RepoStatus) : undefined })),
    put: (repo) => void put.run({ ...repo, status: repo.status ? JSON.stringify(repo.status) : null }),
    remove: (path) => void remove.run(path),
  };
}
