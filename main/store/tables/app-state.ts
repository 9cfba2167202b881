import type { Database } from 'better-sqlite3';

export type AppStateKey =
  | 'view'
  | 'panes'
  | 'task-draft'
  | 'last-good-settings'
  | `sandbox-proof:${string}`
  | `queued:${string}`
  | `viewed:${string}`
  | `pull:${string}`;

/** Small single values that outlive a restart. Readers check their shape. The SQL table is `memos`. */
export interface AppStateTable {
  get(name: AppStateKey): unknown;
  put(name: AppStateKey, value: unknown): void;
  remove(name: AppStateKey): void;
}

export function appStateTable(db: Database): AppStateTable {
  const get = db.prepare<[string], string>('SELECT value FROM memos WHERE name = ?').pluck();
  const put = db.prepare('INSERT OR REPLACE INTO memos VALUES (?, ?)');
  const remove = db.prepare('DELETE FROM memos WHERE name = ?');
  return {
    remove: (name) => void remove.run(name),
    get: (name) => JSON.parse(get.get(name) ?? 'null') as unknown,
    put: (name, value) => void put.run(name, JSON.stringify(value)),
  };
}
