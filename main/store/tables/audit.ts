import type { Database } from 'better-sqlite3';
import type { AuditEntry, AuditSubject, Decider, Decision } from '../../../shared/audit.ts';

export interface AuditTable {
  /** Adds an entry, or gives a waiting one its decision. A decision is never replaced. */
  put(entry: AuditEntry): void;
  /** Closes what was still waiting when the app last ended. */
  expireWaiting(): void;
  latest(limit: number): AuditEntry[];
}

interface Row {
  id: string;
  at: number;
  session_id: string | null;
  agent_id: string;
  repo_path: string;
  kind: string;
  outcome: Decision['outcome'] | null;
  decided_by: Decider | null;
  who: string | null;
  reason: string | null;
  waited_ms: number | null;
  subject: string;
}

function toRow({ id, at, sessionId, agentId, repoPath, subject, decision }: AuditEntry): Row {
  return {
    id,
    at,
    session_id: sessionId ?? null,
    agent_id: agentId,
    repo_path: repoPath,
    kind: subject.kind,
    outcome: decision?.outcome ?? null,
    decided_by: decision?.by ?? null,
    who: decision?.who ?? null,
    reason: decision?.reason ?? null,
    waited_ms: decision?.waitedMs ?? null,
    subject: JSON.stringify(subject),
  };
}

function fromRow(row: Row): AuditEntry {
  const { outcome, decided_by: by } = row;
  return {
    id: row.id,
    at: row.at,
    sessionId: row.session_id ?? undefined,
    agentId: row.agent_id,
    repoPath: row.repo_path,
    subject: JSON.parse(row.subject) as AuditSubject,
    decision:
      outcome && by
        ? { outcome, by, who: row.who ?? undefined, reason: row.reason ?? undefined, waitedMs: row.waited_ms ?? 0 }
        : undefined,
  };
}

export function auditTable(db: Database): AuditTable {
  const put = db.prepare<Row>(`
    INSERT INTO audit (id, at, session_id, agent_id, repo_path, kind, outcome, decided_by, who, reason, waited_ms, subject)
    VALUES (:id, :at, :session_id, :agent_id, :repo_path, :kind, :outcome, :decided_by, :who, :reason, :waited_ms, :subject)
    ON CONFLICT DO UPDATE SET outcome = :outcome, decided_by = :decided_by, who = :who, reason = :reason, waited_ms = :waited_ms
    WHERE outcome IS NULL`);
  const expire = db.prepare(`
    UPDATE audit SET outcome = 'expired', decided_by = 'gatehouse', reason = 'Gatehouse ended while this was waiting.'
    WHERE outcome IS NULL`);
  const latest = db.prepare<[number], Row>('SELECT * FROM audit ORDER BY position DESC LIMIT ?');
  return {
    put: (entry) => void put.run(toRow(entry)),
    expireWaiting: () => void expire.run(),
    latest: (limit) => latest.all(limit).map(fromRow),
  };
}
