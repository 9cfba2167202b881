import type { Database } from 'better-sqlite3';

export interface Maintenance {
  /** Writes a whole, consistent copy. It reads every page, so it also finds damage. Only for a reader. */
  copyTo(file: string): void;
  /** A write of some size, to learn whether there is room again. */
  probe(): void;
}

export const maintenance = (db: Database): Maintenance => ({
  copyTo: (file) => void db.prepare('VACUUM INTO ?').run(file),
  probe: () => void db.exec("INSERT OR REPLACE INTO memos VALUES ('probe', json_quote(hex(randomblob(65536))))"),
});
