// The files that belong to a database.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Up to this size, checking or copying the whole database takes too little time to notice. */
const SMALL_DATABASE_BYTES = 16 * 2 ** 20;

/** What SQLite adds to a database's name for the files that it keeps beside it. */
export const SIDE_FILES = ['-wal', '-shm', '-journal'];

/** Newest first. */
export const backupsOf = (file: string): [string, string] => [
  join(dirname(file), 'backups', 'latest.db'),
  join(dirname(file), 'backups', 'previous.db'),
];

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
export const isSmall = (file: string): boolean => sizeOf(file) < SMALL_DATABASE_BYTES;

export const damageMarkOf = (file: string): string => `${file}.damaged`;
export const isMarkedDamaged = (file: string): boolean => existsSync(damageMarkOf(file));

/** Damage that shows while the app runs is dealt with at its next start. */
export function markDamaged(file: string): void {
  try {
    writeFileSync(damageMarkOf(file), '');
  } catch {
    // The damage will show again.
  }
}
