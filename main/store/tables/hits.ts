import type { Database } from 'better-sqlite3';

/** How often each rule has decided a call. */
export interface HitsTable {
  all(): Record<string, number>;
  count(rule: string): void;
  forget(rule: string): void;
}

export function hitsTable(db: Database): HitsTable {
  const all = db.prepare<[], [string, number]>('SELECT rule, hits FROM rule_hits').raw();
  const count = db.prepare('INSERT INTO rule_hits VALUES (?, 1) ON CONFLICT DO UPDATE SET hits = hits + 1');
  const forget = db.prepare('DELETE FROM rule_hits WHERE rule = ?');
  return {
    all: () => Object.fromEntries(all.all()),
    count: (rule) => void count.run(rule),
    forget: (rule) => void forget.run(rule),
  };
}
