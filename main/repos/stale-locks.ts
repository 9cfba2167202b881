// A git that is killed outright leaves its lock files, and every later git command then refuses to run.
import { lstat, readdir, readlink, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isWithin } from '../common/paths.ts';
import { readProcFile } from '../process/proc-file.ts';
import { RUN_MARK, runProgram } from '../process/run-program.ts';
import type { Checkout } from './git.ts';

/** Some file systems keep times no finer than this. */
const COARSEST_TIME_MS = 2000;
const OWN_LOCKS = ['index', 'HEAD', 'ORIG_HEAD', 'AUTO_MERGE', 'MERGE_RR', 'MERGE_MSG'];

interface Scope {
  branch?: string;
  /** When the operation began. */
  since: number;
  /** For an operation that leaves this checkout's index and HEAD alone. */
  refsOnly?: boolean;
  /** A lock that the caller still needs. */
  held?: string;
}

async function isOtherGitIn(pid: string, folders: string[]): Promise<boolean> {
  try {
    if ((await readProcFile(`/proc/${pid}/comm`)) !== 'git\n') return false;
    const cwd = await readlink(`/proc/${pid}/cwd`);
    const ours = (await readProcFile(`/proc/${pid}/environ`)).includes(RUN_MARK);
    return !ours && folders.some((folder) => isWithin(folder, cwd));
  } catch {
    return false;
  }
}

/** Whether a git that this app did not start may be at work there. Only Linux says where a process works. */
async function isGitAtWork(folders: string[]): Promise<boolean> {
  if (process.platform === 'linux') {
    const pids = (await readdir('/proc')).filter(Number);
    return (await Promise.all(pids.map((pid) => isOtherGitIn(pid, folders)))).includes(true);
  }
  const options = { env: { SystemRoot: process.env.SystemRoot ?? '' }, timeoutMs: 10_000 };
  if (process.platform === 'win32') return /^git\.exe/m.test((await runProgram('tasklist', [], options)).stdout);
  const { stdout } = await runProgram('/bin/ps', ['-xco', 'ppid=,command='], options);
  return [...stdout.matchAll(/^ *(\d+) git$/gm)].some(([, parent]) => Number(parent) !== process.pid);
}

/**
 * Removes the locks that an operation's git can have taken. That git must have ended. A lock from before the operation
 * stays, and so do all of them while another git is at work.
 */
export async function removeStaleLocks(
  { top, own, common }: Checkout,
  { branch, since, refsOnly, held }: Scope,
): Promise<void> {
  const locked = [
    ...(refsOnly ? [] : OWN_LOCKS.map((name) => join(own, name))),
    ...(branch ? [join(common, 'refs', 'heads', branch)] : []),
    join(common, 'packed-refs'),
    join(common, 'reftable', 'tables.list'),
  ];
  for (const lock of locked.map((file) => `${file}.lock`).filter((file) => file !== held)) {
    const found = await lstat(lock).catch(() => undefined);
    if (!found || found.mtimeMs < since - COARSEST_TIME_MS || (await isGitAtWork([top, common]))) continue;
    const still = await lstat(lock).catch(() => undefined);
    if (still?.ctimeMs === found.ctimeMs) await rm(lock, { force: true });
  }
}
