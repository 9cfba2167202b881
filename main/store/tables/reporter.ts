import type { Database } from 'better-sqlite3';
import { type Backlog, type Destination, OUTBOX_BOUND } from '../../../shared/sharing.ts';
import type { Item } from '../../../shared/transcript.ts';
import { type Report, reportOfDecision, reportOfItem } from '../reports.ts';
import type { AuditTable } from './audit.ts';
import type { ItemsTable } from './items.ts';
import type { Lane, OutboxTable } from './outbox.ts';

/** Turns facts into outbox records, in the transaction that stores them. */
export interface Reporter {
  configure(destination: Destination, on: boolean, mostRecords?: number): void;
  item(sessionId: string, item: Item): void;
  decision(auditId: string): void;
  /** Adds records for facts that were held back by a full outbox, oldest first, as far as there is room. */
  backfill(destination: Destination): void;
  /** Forgets all that has not been delivered. */
  abandon(destination: Destination): void;
  backlog(destination: Destination): Backlog;
  /** The lanes that have got a record since the last call. */
  takeChangedLanes(): Lane[];
}

const BACKFILL_BATCH = 500;

export function reporter(
  db: Database,
  { items, audit, outbox }: { items: ItemsTable; audit: AuditTable; outbox: OutboxTable },
): Reporter {
  const configure = db.prepare('UPDATE destinations SET enabled = ?, most_records = ? WHERE name = ?');
  const enabled = db.prepare<[], Destination>('SELECT name FROM destinations WHERE enabled').pluck();
  const full = db.prepare<[string]>(
    `SELECT 1 FROM destinations WHERE name = ? AND (records >= most_records OR bytes >= ${OUTBOX_BOUND.bytes})`,
  );
  const markItem = db.prepare('UPDATE items SET reported = 1 WHERE session_id = ? AND seq = ? AND NOT reported');
  // A fact that finds the outbox full is marked with its destination (`owed_to`) and its place in line (`owed_rank`).
  const holdBackItem = db.prepare('UPDATE items SET owed_to = ?, owed_rank = ? WHERE session_id = ? AND seq = ?');
  const holdBackDecision = db.prepare('UPDATE audit SET owed_to = ?, owed_rank = ? WHERE id = ?');
  const nextRank = db
    .prepare<[string], number>('UPDATE destinations SET last_rank = last_rank + 1 WHERE name = ? RETURNING last_rank')
    .pluck();
  const heldBack = db.prepare<{ name: string; limit: number }, { sessionId: string; seq: number; id: string | null }>(`
    SELECT session_id AS sessionId, seq, NULL AS id, owed_rank FROM items WHERE owed_to = :name
    UNION ALL SELECT session_id, 0, id, owed_rank FROM audit WHERE owed_to = :name
    ORDER BY owed_rank LIMIT :limit`);
  const forgetHeldBack = ['items', 'audit'].map((table) =>
    db.prepare(`UPDATE ${table} SET owed_to = NULL WHERE owed_to = ?`),
  );
  const about = db.prepare<[string], object>(
    'SELECT agent_id AS agent, repo_path AS repository, folder FROM sessions WHERE id = ?',
  );
  const changedLanes = new Map<string, Lane>();

  const isBehind = (name: Destination): boolean => heldBack.all({ name, limit: 1 }).length > 0;
  function add(destination: Destination, sessionId: string, report: Report | undefined): void {
    const lane =
      report &&
      outbox.add(destination, sessionId, { ...report, payload: { ...about.get(sessionId), ...report.payload } });
    if (lane) changedLanes.set(JSON.stringify(lane), lane);
  }
  /** While any fact is held back, newer ones are too, so that they keep their order. */
  const hasRoom = (destination: Destination): boolean => !full.get(destination) && !isBehind(destination);

  return {
    configure: (destination, on, mostRecords = OUTBOX_BOUND.records) =>
      void configure.run(Number(on), mostRecords, destination),
    item(sessionId, item) {
      // No item is reported to more than one destination.
      for (const destination of enabled.all()) {
        const report = reportOfItem(destination, item);
        if (!report || markItem.run(sessionId, item.seq).changes === 0) continue;
        if (hasRoom(destination)) add(destination, sessionId, report);
        else holdBackItem.run(destination, nextRank.get(destination), sessionId, item.seq);
      }
    },
    decision(auditId) {
      const entry = enabled.all().includes('relay') ? audit.entry(auditId) : undefined;
      const report = entry && reportOfDecision(entry);
      if (!report || !entry.sessionId) return;
      if (hasRoom('relay')) add('relay', entry.sessionId, report);
      else holdBackDecision.run('relay', nextRank.get('relay'), auditId);
    },
    backfill(name) {
      for (const { sessionId, seq, id } of heldBack.all({ name, limit: BACKFILL_BATCH })) {
        if (full.get(name)) return;
        const [item, entry] = id ? [undefined, audit.entry(id)] : [items.whole(sessionId, seq), undefined];
        add(name, sessionId, (item && reportOfItem(name, item)) ?? (entry && reportOfDecision(entry)));
        if (id) holdBackDecision.run(null, null, id);
        else holdBackItem.run(null, null, sessionId, seq);
      }
    },
    abandon(destination) {
      outbox.clear(destination);
      for (const statement of forgetHeldBack) statement.run(destination);
    },
    backlog(destination) {
      const { waiting, poisoned } = outbox.size(destination);
      return { waiting, poisoned, behind: isBehind(destination) };
    },
    takeChangedLanes() {
      const lanes = [...changedLanes.values()];
      changedLanes.clear();
      return lanes;
    },
  };
}
