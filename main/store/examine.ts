import Sqlite from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { isCorruption } from './faults.ts';
import { sizeOf } from './files.ts';
import { refuseNewer, versionOf } from './migrations.ts';

export type Unusable = 'missing' | 'empty' | 'damaged';

export interface Examined {
  state: 'sound' | Unusable;
  /** The length of the audit log. It only ever grows, so it shows which of two copies knows more. */
  history: number;
}

/** Looks at a database without changing it. A `thorough` look reads every page. */
export function examine(file: string, thorough: boolean): Examined {
  if (!existsSync(file)) return { state: 'missing', history: 0 };
  // Opening an empty file would make SQLite delete the log beside it.
  if (sizeOf(file) === 0) return { state: 'empty', history: 0 };
  const db = new Sqlite(file, { readonly: true });
  try {
    refuseNewer(db);
    if (versionOf(db) === 0) return { state: 'empty', history: 0 };
    if (thorough && db.pragma('quick_check(1)', { simple: true }) !== 'ok') return { state: 'damaged', history: 0 };
    if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'audit'").get()) return { state: 'damaged', history: 0 };
    return { state: 'sound', history: db.prepare<[], number>('SELECT max(position) FROM audit').pluck().get() ?? 0 };
  } catch (error) {
    if (isCorruption(error)) return { state: 'damaged', history: 0 };
    throw error;
  } finally {
    db.close();
  }
}
