// Reads where a folder's work stands. Nobody has asked for that, so it runs no hook and no filter that needs a say.
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Work } from '../../shared/ship.ts';
import { baseOf, forkPoint } from './base-branch.ts';
import type { Git } from './git.ts';
import { tracksPullRequest } from './remotes.ts';

/** Past these, a new file is counted but its lines are not. */
const MOST_NEW_FILES = 200;
const MOST_BYTES = 2 ** 20;
const CONFLICTED = /^(U.|.U|AA|DD)/;

async function linesIn(file: string): Promise<number> {
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MOST_BYTES) return 0;
  const text = await readFile(file, 'latin1').catch(() => '');
  return text === '' || text.includes('\0') ? 0 : text.replace(/\n$/, '').split('\n').length;
}

async function diffSince(git: Git, top: string, from: string | undefined, untracked: string[]): Promise<Work['diff']> {
  const args = ['diff-index', '--shortstat', '--find-renames', '--ignore-submodules=dirty'];
  const summary = (from && (await git.value(top, [...args, from, '--']))) ?? '';
  const count = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  let added = count('insertion');
  for (const path of untracked.slice(0, MOST_NEW_FILES)) added += await linesIn(join(top, path));
  return { files: count('file') + untracked.length, added, removed: count('deletion') };
}

interface Known {
  /** The base that was chosen, if one was. */
  base?: string;
  /** The last answer for this folder. */
  before?: Work;
  /** The last commit of its pull request. A fork's is on no remote-tracking branch. */
  pullHead?: string;
}

/** Nothing outside a repository. */
export async function readWork(
  anyGit: Git,
  folder: string,
  { base: recordedBase, before, pullHead }: Known,
): Promise<{ work: Work; head?: string } | undefined> {
  const top = await anyGit.topLevel(folder);
  if (!top) return undefined;
  const git = await anyGit.unasked(top);
  const [status, branch, head, base, remotes] = await Promise.all([
    git.names(top, ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', '-uall']),
    git.branch(top),
    git.commitOf(top, 'HEAD'),
    baseOf(git, top, recordedBase),
    git.value(top, ['remote']),
  ]);
  const count = async (...range: string[]): Promise<number> =>
    head ? Number(await git.value(top, ['rev-list', '--count', ...range, '--'])) : 0;
  const refs = base?.refs ?? [];
  const untracked = status.filter((line) => line.startsWith('??')).map((line) => line.slice(3));
  const fork = head && base && (await forkPoint(git, top, base));
  const [diff, commits, behindBase, unpushed, fromPull] = await Promise.all([
    diffSince(git, top, fork ?? head, untracked),
    refs.length > 0 ? count('HEAD', '--not', ...refs) : 0,
    refs.length > 0 ? count(...refs, '--not', 'HEAD') : 0,
    remotes ? count('--ignore-missing', 'HEAD', '--not', '--remotes', ...(pullHead ? [pullHead] : [])) : undefined,
    branch !== undefined && tracksPullRequest(git, top, branch),
  ]);

  const onOwnBranch = branch !== undefined && branch !== base?.name;
  const tip = onOwnBranch ? (commits > 0 ? head : before?.branch === branch ? before.tip : undefined) : undefined;
  // A branch that was reset to its base has no commits of its own either, but has lost its tip.
  const merged = commits === 0 && tip !== undefined && (await git.isAncestor(top, tip, 'HEAD').catch(() => false));
  const conflicts = status.filter((line) => CONFLICTED.test(line)).length;
  const counts = { uncommitted: status.length, conflicts, commits, unpushed, behindBase };
  const published = fromPull || (unpushed !== undefined && unpushed < commits);
  return { head, work: { branch, base: base?.name, diff, ...counts, published, tip, merged } };
}
