import Sqlite, { type Database } from 'better-sqlite3';
import { closeSync, openSync } from 'node:fs';
import { migrate, refuseNewer } from './migrations.ts';
import { auditTable } from './tables/audit.ts';
import { draftsTable } from './tables/drafts.ts';
import { grantsTable } from './tables/grants.ts';
import { itemsTable } from './tables/items.ts';
import { memosTable } from './tables/memos.ts';
import { reposTable } from './tables/repos.ts';
import { sessionsTable } from './tables/sessions.ts';
import { trustTable } from './tables/trust.ts';

const TABLES = {
  audit: auditTable,
  drafts: draftsTable,
  grants: grantsTable,
  items: itemsTable,
  memos: memosTable,
  repos: reposTable,
  sessions: sessionsTable,
  trust: trustTable,
};

export type Tables = { [Name in keyof typeof TABLES]: ReturnType<(typeof TABLES)[Name]> };

export function openDatabase(file: string): { db: Database; tables: Tables } {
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
    const tables = Object.fromEntries(Object.entries(TABLES).map(([name, open]) => [name, open(db)])) as Tables;
    return { db, tables };
  } catch (error) {
    db.close();
    throw error;
  }
}
