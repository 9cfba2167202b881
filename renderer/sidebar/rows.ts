import type { Worktree } from '../../shared/changes.ts';
import type { Repo } from '../../shared/repo.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { worktreeHolding } from '../../shared/task.ts';
import { baseName } from '../ui/format.ts';

const RECENT_SESSIONS = 4;
/** Of the worktrees that Gatehouse found and that show no session. The repository's page has them all. */
const UNUSED_WORKTREES = 4;

export type SidebarRow =
  | { kind: 'repo'; repo: Repo }
  | { kind: 'session'; session: Session; inWorktree: boolean }
  | { kind: 'worktree'; repo: Repo; worktree: Worktree }
  | { kind: 'more'; repo: Repo; count: number };

const byName = new Intl.Collator(undefined, { numeric: true });

export const sortedRepos = (repos: Iterable<Repo>): Repo[] =>
  [...repos].sort((a, b) => byName.compare(a.name, b.name) || byName.compare(a.path, b.path));

/** Each repository that matches, then its running and recent sessions, those of each worktree together. */
export function sidebarRows(
  repos: Repo[],
  sessions: Session[],
  worktrees: Worktree[],
  filter: string,
  selectedId?: string,
): SidebarRow[] {
  const byRepo = Map.groupBy(sessions.toReversed(), (session) => session.repoPath);
  const listed = new Set(repos.map((repo) => repo.path));
  // A running session stays in reach even if its repository has left the list.
  const unlisted = [...byRepo]
    .filter(([path, own]) => !listed.has(path) && own.some((session) => isLive(session.state)))
    .map(([path]): Repo => ({ path, name: baseName(path), origin: 'root' }));
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ name, path, status }: Repo): boolean =>
    words.every((word) =>
      (/[/\\]/.test(word) ? `${path} ` : `${name} `)
        .concat(status?.kind === 'git' ? status.branch : '')
        .toLowerCase()
        .includes(word),
    );

  return [...unlisted, ...repos].filter(matches).flatMap((repo): SidebarRow[] => {
    const own = byRepo.get(repo.path) ?? [];
    const recent = own.filter((session) => !session.archived).slice(0, RECENT_SESSIONS);
    const shown = own.filter(
      (session) => recent.includes(session) || isLive(session.state) || session.id === selectedId,
    );
    const trees = worktrees.filter(({ repoPath }) => repoPath === repo.path);
    const rowsIn = (worktree?: Worktree): SidebarRow[] =>
      shown
        .filter(({ folder }) => worktreeHolding(trees, folder) === worktree)
        .map((session) => ({ kind: 'session', session, inWorktree: !!worktree }));
    const unused = trees.filter((worktree) => worktree.found && rowsIn(worktree).length === 0);
    const listedTrees = trees.filter((worktree) => unused.indexOf(worktree) < UNUSED_WORKTREES);
    const more: SidebarRow[] =
      own.length > shown.length ? [{ kind: 'more', repo, count: own.length - shown.length }] : [];
    return [
      { kind: 'repo', repo },
      ...rowsIn(),
      ...listedTrees.flatMap((worktree): SidebarRow[] => [{ kind: 'worktree', repo, worktree }, ...rowsIn(worktree)]),
      ...more,
    ];
  });
}
