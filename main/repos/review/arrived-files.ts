// Which files changed only because HEAD took in other people's commits. The reflog tells how each move came about.
import type { Checkpoint } from '../../../shared/changes.ts';
import { type RawPath, rawPath } from '../checkpoints/raw-path.ts';
import { type Git, outputOf, split } from '../git.ts';

const MOST_MOVES = 500;
const OWN_MOVE = /^(commit( \((amend|initial)\))?|cherry-pick|revert|am):/;

async function pathsIn(git: Git, top: string, moves: string[]): Promise<RawPath[]> {
  if (moves.length === 0) return [];
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-renames', '--no-commit-id'];
  return split(outputOf(await git.exec(top, args, { input: `${moves.join('\n')}\n`, encoding: 'latin1' })));
}

/** Commits count as the session's own on the branch where it began, and on the present one. */
export async function arrivedFiles(
  git: Git,
  top: string,
  { at: since, branch: first }: Checkpoint,
): Promise<Set<RawPath>> {
  const args = [
    'log',
    '--walk-reflogs',
    '--date=unix',
    '--format=%H %gd %gs',
    `--max-count=${MOST_MOVES}`,
    'HEAD',
    '--',
  ];
  const entries = ((await git.list(top, args, '\n')) ?? []).map((line) => /^(\w+) \S*@\{(\d+)\} (.*)/.exec(line) ?? []);
  const moves = { own: [] as string[], arrived: [] as string[] };
  const present = await git.branch(top);
  let branch = present;
  for (const [index, [, commit, seconds, how = '']] of entries.entries()) {
    const before = entries[index + 1]?.[1];
    if (!before || Number(seconds) < Math.floor(since / 1000)) break;
    const isOwn = OWN_MOVE.test(how) && (branch === present || branch === first);
    if (before !== commit) moves[isOwn ? 'own' : 'arrived'].push(`${commit} ${before}`);
    branch = /^checkout: moving from (\S+)/.exec(how)?.[1] ?? branch;
  }
  const arrived = new Set(await pathsIn(git, top, moves.arrived));
  if (arrived.size === 0) return arrived;
  const uncommitted = await (await git.unasked(top)).uncommitted(top);
  for (const path of await pathsIn(git, top, moves.own)) arrived.delete(path);
  for (const { path } of uncommitted) arrived.delete(rawPath(path));
  return arrived;
}
