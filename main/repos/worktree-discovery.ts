import type { Worktree } from '../../shared/changes.ts';
import { realPathOrSelf } from '../common/paths.ts';
import { baseOf } from './base-branch.ts';
import type { Git } from './git.ts';
import { locateGit } from './git-location.ts';
import { linkedCheckouts } from './linked-checkouts.ts';

/** The branch of each checkout that is on one. */
export async function branchesByCheckout(git: Git, repoPath: string): Promise<Map<string, string>> {
  const args = ['for-each-ref', '--format=%(refname:lstrip=2) %(worktreepath)', 'refs/heads'];
  const pairs = (await git.names(repoPath, args, '\n')).map((line) => /^(\S+) (.+)$/.exec(line) ?? []);
  return new Map(pairs.flatMap(([, branch, path]) => (branch && path ? [[realPathOrSelf(path), branch]] : [])));
}

/** The repository's worktrees that Gatehouse did not make, as they are now. Those that are `taken` are left out. */
export async function discoverWorktrees(
  git: Git,
  repoPath: string,
  known: Worktree[],
  taken: (path: string) => boolean,
): Promise<Worktree[]> {
  const location = locateGit(repoPath);
  const all = location?.top === repoPath ? await linkedCheckouts(location.common) : [];
  const paths = all.filter((path) => path !== repoPath && !taken(path));
  if (paths.length === 0) return [];
  const branches = await branchesByCheckout(git, repoPath);
  const found: Worktree[] = [];
  for (const path of paths) {
    const before = known.find((worktree) => worktree.path === path);
    const branch = branches.get(path) ?? `detached at ${(await git.commitOf(path, 'HEAD'))?.slice(0, 7)}`;
    const base = before?.base ?? (await baseOf(git, path))?.name ?? branch;
    found.push({ ...before, path, repoPath, branch, base, found: true, keepsBranch: true });
  }
  return found;
}
