// Runs on the store's thread, before anything else touches the database. No step deletes a database or a backup, and
// a start that is killed or runs out of space between any two steps leaves the next start able to finish.
import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import { examine, type Unusable } from './examine.ts';
import { explained, isCorruption } from './faults.ts';
import { backupsOf, damageMarkOf, isMarkedDamaged, isSmall, SIDE_FILES, sizeOf } from './files.ts';

const UNHARMED = 'Your settings, rules and repositories on disk are unharmed.';

/** Holds word of a loss from before the files are moved until the database has opened. */
const noticeOf = (file: string): string => `${file}.notice`;
const saveNotice = (file: string, notice: Problem): void =>
  writeFileSync(noticeOf(file), JSON.stringify(notice), { flush: true });

function takeNotice(file: string): Problem | undefined {
  try {
    return JSON.parse(readFileSync(noticeOf(file), 'utf8')) as Problem;
  } catch {
    return undefined;
  } finally {
    rmSync(noticeOf(file), { force: true });
  }
}

const newFolder = (file: string, prefix: string): string =>
  join(dirname(file), `${prefix}-${new Date().toISOString().replace(/[:.]/g, '-')}`);

function setAside(paths: string[], folder: string): void {
  for (const path of paths) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    renameSync(path, join(folder, basename(path)));
  }
}

function copyDurably(from: string, to: string): void {
  copyFileSync(from, to);
  const handle = openSync(to, 'r+');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

/** The backups that know more than a database with this history. One that cannot be read is no reason not to start. */
const backupsAhead = (file: string, history: number): string[] =>
  backupsOf(file).filter((backup) => {
    try {
      return examine(backup, false).history > history;
    } catch (error) {
      // A newer Gatehouse wrote it.
      return error instanceof ProblemError;
    }
  });

/** Moves them out of the rotation, which would otherwise replace them with copies that know less. */
function keepBackups(file: string, backups: string[]): void {
  const folder = newFolder(file, 'kept');
  saveNotice(file, {
    message: 'The database is older than its backup, so some sessions and audit entries are missing.',
    hint: `The backup is kept in \`${folder}\`. To go back to it, quit Gatehouse and copy it over \`${file}\`.`,
  });
  setAside(backups, folder);
}

/** Puts the best backup in the database's place, or else clears the way for a new database. */
function replace(file: string, state: Unusable): void {
  const backups = backupsOf(file)
    .map((path) => ({ path, ...examine(path, true) }))
    .filter((backup) => backup.state !== 'missing');
  const isFirstStart = backups.length === 0 && state !== 'damaged' && (sizeOf(file) > 0 || sizeOf(`${file}-wal`) === 0);
  if (isFirstStart) return;

  const [best] = backups.filter((backup) => backup.state === 'sound').sort((a, b) => b.history - a.history);
  const unusable = [
    ...[file, ...SIDE_FILES.map((suffix) => file + suffix)].filter((path) => existsSync(path)),
    ...backups.filter((backup) => backup.state !== 'sound').map(({ path }) => path),
  ];
  const folder = newFolder(file, 'damaged');
  const copy = `${file}.restoring`;
  try {
    // The copy comes first, since it is the step that needs room.
    if (best) copyDurably(best.path, copy);
    saveNotice(file, {
      message: best
        ? `The database was ${state}, so Gatehouse started from its backup. Sessions and audit entries since ${statSync(best.path).mtime.toLocaleString()} are missing.`
        : `The database was ${state} and has no sound backup, so Gatehouse started afresh. All earlier sessions and audit entries are missing.`,
      hint: unusable.length > 0 ? `What could not be used is kept in \`${folder}\`. ${UNHARMED}` : UNHARMED,
    });
    setAside(unusable, folder);
    if (best) renameSync(copy, file);
  } catch (error) {
    rmSync(copy, { force: true });
    throw explained(error, dirname(file), `replace its ${state} database`, best && sizeOf(best.path));
  }
}

function openSound<T>(file: string, open: () => T): T {
  const found = examine(file, isMarkedDamaged(file) || isSmall(file));
  let { state } = found;
  if (state === 'sound') {
    const ahead = backupsAhead(file, found.history);
    if (ahead.length > 0 && found.history === 0) state = 'empty';
    else if (ahead.length > 0) keepBackups(file, ahead);
  }
  if (state !== 'sound') {
    replace(file, state);
    return open();
  }
  try {
    return open();
  } catch (error) {
    if (!isCorruption(error)) throw error;
    replace(file, 'damaged');
    return open();
  }
}

/** Opens the database, or its best backup if it is missing, empty or damaged. `loss` then says what has gone. */
export function openOrRecover<T>(file: string, open: () => T): { opened: T; loss?: Problem } {
  try {
    const opened = openSound(file, open);
    rmSync(damageMarkOf(file), { force: true });
    return { opened, loss: takeNotice(file) };
  } catch (error) {
    throw explained(error, dirname(file), 'open its database');
  }
}
