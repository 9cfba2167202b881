import type { Database } from 'better-sqlite3';
import type { Worktree } from '../../../shared/changes.ts';

export interface WorktreesTable {
  all(): Worktree[];
  put(worktree: Worktree): void;
  remove(path: string): void;
}

/** The other fields are stored as JSON. */
type Row = Pick<Worktree, 'path' | 'repoPath' | 'branch' | 'base'> & { details: string };

export function worktreesTable(db: Database): WorktreesTable {
  const all = db.prepare<[], Row>(
    'SELECT path, repo_path AS repoPath, branch, base, details FROM worktrees ORDER BY branch',
  );
  const put = db.prepare<Row>('INSERT OR REPLACE INTO worktrees VALUES (:path, :repoPath, :branch, :base, :details)');
  const remove = db.prepare('DELETE FROM worktrees WHERE path = ?');
  return {
    all: () => all.all().map(({ details, ...columns }) => ({ ...(JSON.parse(details) as object), ...columns })),
    put: ({ path, repoPath, branch, base, ...rest }) =>
      void put.run({ path, repoPath, branch, base, details: JSON.stringify(rest) }),
    remove: (path) => void remove.run(path),
  };
}
