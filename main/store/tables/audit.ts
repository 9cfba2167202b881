import type { Database } from 'better-sqlite3';
import type { RiskLevel } from '../../../shared/action.ts';
import {
  AUDIT_PAGE,
  type AuditEntry,
  type AuditFilter,
  type AuditRow,
  type AuditSubject,
  type Decider,
  type Decision,
  subjectInFull,
} from '../../../shared/audit.ts';
import type { Place } from '../../../shared/sandbox.ts';
import { head } from '../../../shared/text.ts';

export interface AuditTable {
  /** Adds an entry, or gives a waiting one its decision. False for a decision that is there already, which stays. */
  put(entry: AuditEntry): boolean;
  /** Closes what was still waiting when the app last ended, and returns the ids. */
  expireWaiting(): string[];
  /** One session's tool calls, counted by outcome. */
  outcomes(sessionId: string): Partial<Record<Decision['outcome'], number>>;
  entry(id: string): AuditEntry | undefined;
  /** The latest decided tool calls, newest first. With `asked`, only those that a person or the guardian answered. */
  recentCalls(query: { since: number; most: number; asked: boolean; repoPath?: string }): AuditEntry[];
  /** A page, newest first. */
  rows(filter: AuditFilter, before?: number): AuditRow[];
  /** A page of whole entries, oldest first. */
  after(filter: AuditFilter, position: number): { position: number; entry: AuditEntry }[];
}

interface Row {
  position: number;
  id: string;
  at: number;
  sessionId: string | null;
  agentId: string;
  repoPath: string;
  kind: AuditSubject['kind'];
  outcome: Decision['outcome'] | null;
  by: Decider | null;
  who: string | null;
  reason: string | null;
  place: Place | null;
  waitedMs: number | null;
  risk: RiskLevel | null;
  summary: string;
}
type WholeRow = Row & { subject: string };

const SUMMARY_CHARS = 1000;
const LONGEST_RECENT_CALL = 100_000;
const COLUMNS = `position, id, at, session_id AS sessionId, agent_id AS agentId, repo_path AS repoPath, kind, outcome,
  decided_by AS "by", who, reason, place, waited_ms AS waitedMs, risk, summary`;
const CONDITIONS: Record<keyof AuditFilter, string> = {
  text: "instr(lower(summary || ' ' || coalesce(who, '') || ' ' || coalesce(reason, '')), lower(:text))",
  repoPath: 'repo_path = :repoPath',
  agentId: 'agent_id = :agentId',
  sessionId: 'session_id = :sessionId',
  kind: 'kind = :kind',
  outcome: 'outcome = :outcome',
  by: 'decided_by = :by',
  // The summary is tested first, so that few subjects have to be parsed.
  sandbox: `iif(:sandbox = 'network', summary LIKE 'connect to %' AND subject ->> '$.action.kind' = 'network', place = :sandbox)`,
  since: 'at >= :since',
};

const where = (filter: AuditFilter): string =>
  Object.entries(CONDITIONS)
    .map(([name, sql]) => (filter[name as keyof AuditFilter] === undefined ? '' : ` AND ${sql}`))
    .join('');

function common({
  id,
  at,
  sessionId,
  agentId,
  repoPath,
  outcome,
  by,
  who,
  reason,
  place,
  waitedMs,
}: Row): Omit<AuditEntry, 'subject'> {
  const decision =
    outcome && by
      ? {
          outcome,
          by,
          who: who ?? undefined,
          reason: reason ?? undefined,
          place: place ?? undefined,
          waitedMs: waitedMs ?? 0,
        }
      : undefined;
  return { id, at, sessionId: sessionId ?? undefined, agentId, repoPath, decision };
}

const toEntry = (row: WholeRow): AuditEntry => ({ ...common(row), subject: JSON.parse(row.subject) as AuditSubject });

export function auditTable(db: Database): AuditTable {
  const put = db.prepare(`
    INSERT INTO audit (id, at, session_id, agent_id, repo_path, kind, outcome, decided_by, who, reason, place, waited_ms, risk, summary, subject)
    VALUES (:id, :at, :sessionId, :agentId, :repoPath, :kind, :outcome, :by, :who, :reason, :place, :waitedMs, :risk, :summary, :subject)
    ON CONFLICT DO UPDATE SET outcome = :outcome, decided_by = :by, who = :who, reason = :reason, place = :place, waited_ms = :waitedMs
    WHERE outcome IS NULL`);
  const outcomes = db
    .prepare<[string], [string, number]>(
      "SELECT outcome, count(*) FROM audit WHERE session_id = ? AND kind = 'call' AND outcome IS NOT NULL GROUP BY 1",
    )
    .raw();
  const expire = db
    .prepare<[], string>(
      `
    UPDATE audit SET outcome = 'expired', decided_by = 'gatehouse', reason = 'Gatehouse ended while this was waiting.'
    WHERE outcome IS NULL RETURNING id`,
    )
    .pluck();
  const one = db.prepare<[string], WholeRow>(`SELECT ${COLUMNS}, subject FROM audit WHERE id = ?`);
  const recent = db.prepare<object, WholeRow>(`
    SELECT ${COLUMNS}, subject FROM audit
    WHERE at < :since OR (kind = 'call' AND outcome IN ('allowed', 'denied') AND repo_path = coalesce(:repoPath, repo_path)
      AND (NOT :asked OR decided_by IN ('person', 'guardian')) AND octet_length(subject) <= ${LONGEST_RECENT_CALL})
    ORDER BY position DESC`);
  return {
    recentCalls({ since, most, asked, repoPath = null }) {
      const entries: AuditEntry[] = [];
      // The first row that is too old ends the search, which would otherwise read the whole log.
      for (const row of recent.iterate({ since, repoPath, asked: Number(asked) })) {
        if (row.at < since || entries.length === most) break;
        entries.push(toEntry(row));
      }
      return entries;
    },
    put({ subject, decision, sessionId, ...entry }) {
      const { outcome, by, who, reason, place, waitedMs } = decision ?? {};
      const risk = subject.kind === 'call' ? subject.risk : null;
      const summary = head(subjectInFull(subject, false), SUMMARY_CHARS);
      return (
        put.run({
          ...entry,
          sessionId,
          kind: subject.kind,
          outcome,
          by,
          who,
          reason,
          place,
          waitedMs,
          risk,
          summary,
          subject: JSON.stringify(subject),
        }).changes > 0
      );
    },
    expireWaiting: () => expire.all(),
    outcomes: (sessionId) => Object.fromEntries(outcomes.all(sessionId)),
    entry: (id) => one.all(id).map(toEntry)[0],
    rows: (filter, before = Number.MAX_SAFE_INTEGER) =>
      db
        .prepare<object, Row>(
          `SELECT ${COLUMNS} FROM audit WHERE position < :before${where(filter)} ORDER BY position DESC LIMIT ${AUDIT_PAGE}`,
        )
        .all({ ...filter, before })
        .map((row) => ({
          ...common(row),
          position: row.position,
          kind: row.kind,
          summary: row.summary,
          risk: row.risk ?? undefined,
        })),
    after: (filter, position) =>
      db
        .prepare<object, WholeRow>(
          `SELECT ${COLUMNS}, subject FROM audit WHERE position > :position${where(filter)} ORDER BY position LIMIT ${AUDIT_PAGE}`,
        )
        .all({ ...filter, position })
        .map((row) => ({ position: row.position, entry: toEntry(row) })),
  };
}
