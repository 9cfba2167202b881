import type { Database } from 'better-sqlite3';
import type { Session, Usage, UsageRow } from '../../../shared/session.ts';

/** Running totals by local day. They outlive deleted sessions. */
export interface UsageTable {
  add(session: Pick<Session, 'repoPath' | 'agentId'>, at: number, usage: Usage): void;
  since(at: number): UsageRow[];
}

const dayOf = (parameter: string): string => `date(${parameter} / 1000, 'unixepoch', 'localtime')`;

export function usageTable(db: Database): UsageTable {
  const add = db.prepare(`
    INSERT INTO usage VALUES (${dayOf(':at')}, :repoPath, :agentId, :inputTokens, :outputTokens, :costUsd)
    ON CONFLICT DO UPDATE SET input_tokens = input_tokens + :inputTokens, output_tokens = output_tokens + :outputTokens,
      cost_usd = cost_usd + :costUsd`);
  const since = db.prepare<[number], UsageRow>(`
    SELECT day, repo_path AS repoPath, agent_id AS agentId, input_tokens AS inputTokens, output_tokens AS outputTokens,
      cost_usd AS costUsd
    FROM usage WHERE day >= ${dayOf('?')} ORDER BY day DESC`);
  return {
    add: ({ repoPath, agentId }, at, usage) => void add.run({ repoPath, agentId, at, ...usage }),
    since: (at) => since.all(at),
  };
}
