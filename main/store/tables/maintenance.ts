import type { Database } from 'better-sqlite3';
import { examine } from '../examine.ts';

export interface Maintenance {
  /** Writes a whole, consistent copy. It reads every page, so it also finds damage. Only for a reader. */
  copyTo(file: string): void;
  /** Changes whenever another connection has written anything. Only for a reader. */
  dataVersion(): number;
  /** Looks at another file, such as a backup. */
  examine: typeof examine;
  /** A write of some size, to learn whether there is room again. */
  probe(): void;
}

export const maintenance = (db: Database): Maintenance => ({
  copyTo: (file) => void db.prepare('VACUUM INTO ?').run(file),
  dataVersion: () => db.pragma('data_version', { simple: true }) as number,
  examine,
  probe: () => void db.exec("INSERT OR REPLACE INTO memos VALUES ('probe', json_quote(hex(randomblob(65536))))"),
});
