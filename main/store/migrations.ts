import type { Database } from 'better-sqlite3';
import { ProblemError } from '../../shared/problem.ts';

/** Migration N takes the database to `user_version` N. Released entries never change. */
const MIGRATIONS: string[] = [
  `
  CREATE TABLE repos (
    path TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    status TEXT
  ) STRICT;

  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    repo_path TEXT NOT NULL,
    folder TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    mode TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    details TEXT NOT NULL,
    resume_token TEXT
  ) STRICT;

  CREATE TABLE drafts (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;

  CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    unfinished INTEGER NOT NULL,
    preview TEXT NOT NULL,
    UNIQUE (session_id, seq)
  ) STRICT;
  CREATE INDEX items_unfinished ON items (session_id) WHERE unfinished;

  CREATE TABLE item_bodies (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    whole TEXT NOT NULL
  ) STRICT;

  CREATE TABLE grants (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    covers TEXT NOT NULL,
    PRIMARY KEY (session_id, covers)
  ) STRICT;

  -- No foreign key: the log outlives its sessions.
  CREATE TABLE audit (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    at INTEGER NOT NULL,
    session_id TEXT,
    agent_id TEXT NOT NULL,
    repo_path TEXT NOT NULL,
    kind TEXT NOT NULL,
    outcome TEXT,
    decided_by TEXT,
    who TEXT,
    reason TEXT,
    waited_ms INTEGER,
    risk TEXT,
    summary TEXT NOT NULL,
    subject TEXT NOT NULL
  ) STRICT;
  CREATE INDEX audit_by_session ON audit (session_id);
  CREATE INDEX audit_waiting ON audit (position) WHERE outcome IS NULL;

  CREATE TABLE rule_hits (
    rule TEXT PRIMARY KEY,
    hits INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE trust (
    repo_path TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (repo_path, agent_id)
  ) STRICT;

  CREATE TABLE memos (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
  ) STRICT;
  `,
];

const versionOf = (db: Database): number => db.pragma('user_version', { simple: true }) as number;

export function refuseNewer(db: Database): void {
  if (versionOf(db) <= MIGRATIONS.length) return;
  throw new ProblemError({
    message: `${db.name} was written by a newer Gatehouse, and has been left as it is.`,
    hint: 'Update Gatehouse, or set `GATEHOUSE_HOME` to another folder.',
  });
}

export function migrate(db: Database): void {
  for (const migration of MIGRATIONS.slice(versionOf(db))) {
    db.transaction(() => {
      db.exec(migration);
      db.pragma(`user_version = ${versionOf(db) + 1}`);
    })();
  }
}
