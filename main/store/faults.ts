// What an error of SQLite or of the file system means.
import { statfsSync } from 'node:fs';
import { messageOf, ProblemError } from '../../shared/problem.ts';

/** SQLite reports some writes to a full disk as plain I/O errors, so the free space has to tell them apart. */
const NEARLY_FULL_BYTES = 2 ** 20;

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');
export const isCorruption = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
export const isUnwritable = (error: unknown): boolean =>
  /^(SQLITE_(FULL|IOERR|CANTOPEN|READONLY)|E(NOSPC|DQUOT|ACCES|PERM|ROFS|IO|ISDIR)$)/.test(codeOf(error));

function isFull(error: unknown, folder: string): boolean {
  if (['SQLITE_FULL', 'ENOSPC', 'EDQUOT'].includes(codeOf(error))) return true;
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  return bavail * bsize < NEARLY_FULL_BYTES || (files > 0 && ffree === 0);
}

/** Puts a failure of the disk into words, and leaves any other error as it is. `task` follows "cannot". */
export function explained(error: unknown, folder: string, task: string, neededBytes = 0): unknown {
  if (!isUnwritable(error)) return error;
  const detail = messageOf(error);
  if (!isFull(error, folder))
    return new ProblemError({
      message: `Gatehouse cannot ${task}, because it cannot read or write its files in ${folder}.`,
      hint: 'Check that they belong to you and that the disk is writable, then start Gatehouse again.',
      detail,
    });
  const megabytes = Math.ceil(neededBytes / 1e6) + 10;
  return new ProblemError({
    message: `Gatehouse cannot ${task}, because the disk that holds ${folder} is full.`,
    hint: `Free at least ${megabytes} MB outside that folder, then start Gatehouse again. Its backups are untouched.`,
    detail,
  });
}
