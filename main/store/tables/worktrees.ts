import type { Database } from 'better-sqlite3';
import type { Worktree } from '../../../shared/changes.ts';

export interface WorktreesTable {
  all(): Worktree[];
  put(worktree: Worktree): void;
  remove(path: string): void;
}

export function worktreesTable(db: Database): WorktreesTable {
  const all = db.prepare<[], Worktree>(
    'SELECT path, repo_path AS repoPath, branch, base FROM worktrees ORDER BY branch',
  );
  const put = db.prepare<Worktree>('INSERT INTO worktrees VALUES (:path, :repoPath, :branch, :base)');
  const remove = db.prepare('DELETE FROM worktrees WHERE path = ?');
  return { all: () => all.all(), put: (worktree) => void put.run(worktree), remove: (path) => void remove.run(path) };
}
