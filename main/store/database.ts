import Sqlite, { type Database } from 'better-sqlite3';
import { closeSync, openSync } from 'node:fs';
import type { Opening } from './messages.ts';
import { migrate, refuseNewer } from './migrations.ts';
import { continuationsTable } from './tables/continuations.ts';
import { auditTable } from './tables/audit.ts';
import { checkpointsTable } from './tables/checkpoints.ts';
import { draftsTable } from './tables/drafts.ts';
import { grantsTable } from './tables/grants.ts';
import { hitsTable } from './tables/hits.ts';
import { historyTable } from './tables/history.ts';
import { intentsTable } from './tables/intents.ts';
import { itemsTable } from './tables/items.ts';
import { appStateTable } from './tables/app-state.ts';
import { outboxTable } from './tables/outbox.ts';
import { type Reporter, reporter as openReporter } from './tables/reporter.ts';
import { reposTable } from './tables/repos.ts';
import { searchTable } from './tables/search.ts';
import { sessionsTable } from './tables/sessions.ts';
import { trustTable } from './tables/trust.ts';
import { maintenance } from './tables/maintenance.ts';
import { usageTable } from './tables/usage.ts';
import { worktreesTable } from './tables/worktrees.ts';

const TABLES = {
  continuations: continuationsTable,
  audit: auditTable,
  checkpoints: checkpointsTable,
  drafts: draftsTable,
  grants: grantsTable,
  history: historyTable,
  hits: hitsTable,
  intents: intentsTable,
  items: itemsTable,
  appState: appStateTable,
  outbox: outboxTable,
  repos: reposTable,
  search: searchTable,
  sessions: sessionsTable,
  trust: trustTable,
  maintenance,
  usage: usageTable,
  worktrees: worktreesTable,
};

export type Tables = { [Name in keyof typeof TABLES]: ReturnType<(typeof TABLES)[Name]> } & { reporter: Reporter };

/** Storing a fact reports it in the same step, so that no caller can do one without the other. */
function tablesOf(db: Database): Tables {
  const plain = Object.fromEntries(Object.entries(TABLES).map(([name, open]) => [name, open(db)])) as unknown as Tables;
  const reporter = openReporter(db, plain);
  const items: Tables['items'] = {
    ...plain.items,
    put(sessionId, item) {
      plain.items.put(sessionId, item);
      reporter.item(sessionId, item.whole ?? item.preview);
    },
  };
  const audit: Tables['audit'] = {
    ...plain.audit,
    put(entry) {
      const stored = plain.audit.put(entry);
      if (stored && entry.decision) reporter.decision(entry.id);
      return stored;
    },
    expireWaiting() {
      const ids = plain.audit.expireWaiting();
      for (const id of ids) reporter.decision(id);
      return ids;
    },
  };
  return { ...plain, items, audit, reporter };
}

export function openDatabase({ file, readOnly }: Opening): { db: Database; tables: Tables } {
  if (readOnly) {
    const db = new Sqlite(file, { readonly: true });
    return { db, tables: tablesOf(db) };
  }
  // SQLite gives its side files the mode of the database.
  closeSync(openSync(file, 'a', 0o600));
  const db = new Sqlite(file);
  try {
    refuseNewer(db);
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = FULL');
    db.pragma('fullfsync = ON');
    db.pragma('foreign_keys = ON');
    migrate(db);
    const tables = tablesOf(db);
    // Start-up reads these anyway. Reading them now finds damage while a backup can still take the file's place.
    for (const table of [tables.sessions, tables.repos]) table.all();
    tables.items.unfinished();
    return { db, tables };
  } catch (error) {
    db.close();
    throw error;
  }
}
