// Runs on the store's thread, before anything else touches the database.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Problem } from '../../shared/problem.ts';

/** Up to this size, checking or copying the whole database takes too little time to notice. */
export const SMALL_DATABASE_BYTES = 16 * 2 ** 20;

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');
export const isCorruption = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
export const isOutOfSpace = (error: unknown): boolean => /^SQLITE_(FULL|IOERR|CANTOPEN|READONLY)/.test(codeOf(error));

/** Newest first. */
export const backupsOf = (file: string): [string, string] => [
  join(dirname(file), 'backups', 'latest.db'),
  join(dirname(file), 'backups', 'previous.db'),
];
export const sizeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.size;
const markerOf = (file: string): string => `${file}.damaged`;

/** Damage that shows while the app runs is dealt with at its next start. */
export function markDamaged(file: string): void {
  try {
    writeFileSync(markerOf(file), '');
  } catch {
    // The damage will show again.
  }
}

function setAside(file: string, name: string, folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const suffix of ['', '-wal', '-shm'])
    if (existsSync(file + suffix)) renameSync(file + suffix, join(folder, name + suffix));
}

/** Opens the database. A damaged one is set aside, never deleted, and the newest sound backup takes its place. */
export function openOrRecover<T>(file: string, open: (thorough: boolean) => T): { opened: T; loss?: Problem } {
  const attempt = (thorough: boolean): T | undefined => {
    try {
      return open(thorough);
    } catch (error) {
      if (isCorruption(error)) return undefined;
      throw error;
    }
  };
  const backups = backupsOf(file).filter((backup) => existsSync(backup));
  const emptied = sizeOf(file) === 0 && backups.length > 0;
  const sound = emptied ? undefined : attempt(existsSync(markerOf(file)) || (sizeOf(file) ?? 0) < SMALL_DATABASE_BYTES);
  rmSync(markerOf(file), { force: true });
  if (sound) return { opened: sound };

  const folder = join(dirname(file), `damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`);
  const hint = `The damaged file is kept in \`${folder}\`. Your settings, rules and repositories on disk are unharmed.`;
  setAside(file, 'gatehouse.db', folder);
  for (const [index, backup] of backups.entries()) {
    copyFileSync(backup, file);
    const restored = attempt(true);
    const message = `The database was damaged, so Gatehouse started from its backup. Sessions and audit entries since ${statSync(backup).mtime.toLocaleString()} are missing.`;
    if (restored) return { opened: restored, loss: { message, hint } };
    setAside(file, `backup-${index}.db`, folder);
  }
  return {
    opened: open(false),
    loss: {
      message:
        'The database was damaged and has no sound backup, so Gatehouse started afresh. All earlier sessions and audit entries are missing.',
      hint,
    },
  };
}
