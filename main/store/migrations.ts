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
    text TEXT NOT NULL DEFAULT '',
    comments TEXT NOT NULL DEFAULT '[]'
  ) STRICT;

  CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    unfinished INTEGER NOT NULL,
    typed INTEGER NOT NULL,
    indexed INTEGER NOT NULL DEFAULT 0,
    reported INTEGER NOT NULL DEFAULT 0,
    -- A fact that the outbox had no room for is marked here, and made up later in the order of its rank.
    owed_to TEXT,
    owed_rank INTEGER,
    preview TEXT NOT NULL,
    UNIQUE (session_id, seq)
  ) STRICT;
  CREATE INDEX items_owed ON items (owed_to, owed_rank) WHERE owed_to IS NOT NULL;
  CREATE INDEX items_unfinished ON items (session_id) WHERE unfinished;

  CREATE INDEX items_typed ON items (id) WHERE typed;
  CREATE INDEX items_unindexed ON items (id) WHERE NOT indexed;

  CREATE VIRTUAL TABLE search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');
  CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    DELETE FROM search WHERE rowid = old.id;
  END;

  CREATE TABLE item_bodies (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    whole TEXT NOT NULL
  ) STRICT;

  CREATE TABLE checkpoints (
    position INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (session_id, id)
  ) STRICT;

  CREATE TABLE worktrees (
    path TEXT PRIMARY KEY,
    repo_path TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT NOT NULL
  ) STRICT;

  CREATE TABLE usage (
    day TEXT NOT NULL,
    repo_path TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    input_tokens REAL NOT NULL,
    output_tokens REAL NOT NULL,
    cost_usd REAL NOT NULL,
    PRIMARY KEY (day, repo_path, agent_id)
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
    owed_to TEXT,
    owed_rank INTEGER,
    summary TEXT NOT NULL,
    subject TEXT NOT NULL
  ) STRICT;
  CREATE INDEX audit_by_session ON audit (session_id);
  CREATE INDEX audit_owed ON audit (owed_to, owed_rank) WHERE owed_to IS NOT NULL;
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

  -- No foreign key: an archive stays until it has been delivered.
  CREATE TABLE archives (
    session_id TEXT NOT NULL,
    generation INTEGER NOT NULL,
    up_to INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (session_id, generation)
  ) STRICT;

  CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    destination TEXT NOT NULL,
    session_id TEXT NOT NULL,
    archives INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    occurred_at INTEGER NOT NULL,
    progress TEXT,
    poison TEXT,
    payload TEXT NOT NULL
  ) STRICT;
  CREATE INDEX outbox_lanes ON outbox (destination, session_id, archives, seq) WHERE poison IS NULL;

  -- The triggers keep the totals, so that neither the bound nor the window has to count.
  CREATE TABLE destinations (
    name TEXT PRIMARY KEY,
    enabled INTEGER NOT NULL DEFAULT 0,
    most_records INTEGER NOT NULL DEFAULT 0,
    records INTEGER NOT NULL DEFAULT 0,
    poisoned INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0,
    last_rank INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  INSERT INTO destinations (name) VALUES ('relay'), ('hub');
  CREATE TRIGGER outbox_added AFTER INSERT ON outbox BEGIN
    UPDATE destinations SET records = records + 1, bytes = bytes + octet_length(new.payload) WHERE name = new.destination;
  END;
  CREATE TRIGGER outbox_poisoned AFTER UPDATE OF poison ON outbox BEGIN
    UPDATE destinations SET poisoned = poisoned + (new.poison IS NOT NULL) - (old.poison IS NOT NULL) WHERE name = new.destination;
  END;
  CREATE TRIGGER outbox_removed AFTER DELETE ON outbox BEGIN
    UPDATE destinations
    SET records = records - 1, poisoned = poisoned - (old.poison IS NOT NULL), bytes = bytes - octet_length(old.payload)
    WHERE name = old.destination;
  END;

  CREATE TABLE memos (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
  ) STRICT;
  `,
  'ALTER TABLE audit ADD COLUMN place TEXT',
  'CREATE TABLE intents (id TEXT PRIMARY KEY, kind TEXT NOT NULL, details TEXT NOT NULL) STRICT',
  // Until now a stop or a quit moved a session's time, and its last words were only in the transcript.
  `
  UPDATE sessions SET
    updated_at = coalesce(
      (SELECT preview ->> 'at' FROM items
        WHERE session_id = sessions.id AND preview ->> 'kind' IN ('prompt', 'reply', 'tool', 'question', 'turn')
        ORDER BY seq DESC LIMIT 1),
      created_at),
    details = json_patch(details, json_object('lastSaid',
      (SELECT substr(preview ->> 'text', -300) FROM items
        WHERE session_id = sessions.id AND preview ->> 'kind' = 'reply' AND preview ->> 'subagent' IS NULL
        ORDER BY seq DESC LIMIT 1)))
  `,
  "ALTER TABLE worktrees ADD COLUMN details TEXT NOT NULL DEFAULT '{}'",
];

export const versionOf = (db: Database): number => db.pragma('user_version', { simple: true }) as number;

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
