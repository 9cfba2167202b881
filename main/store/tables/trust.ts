import type { Database } from 'better-sqlite3';

export interface TrustTable {
  fingerprint(repoPath: string, agentId: string): string | undefined;
  put(repoPath: string, agentId: string, fingerprint: string): void;
}

export function trustTable(db: Database): TrustTable {
  const get = db
    .prepare<string[], string>('SELECT fingerprint FROM trust WHERE repo_path = ? AND agent_id = ?')
    .pluck();
  const put = db.prepare('INSERT OR REPLACE INTO trust VALUES (?, ?, ?)');
  return {
    fingerprint: (repoPath, agentId) => get.get(repoPath, agentId),
    put: (repoPath, agentId, fingerprint) => void put.run(repoPath, agentId, fingerprint),
  };
}
