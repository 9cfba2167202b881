import { expect, test } from 'vitest';
import { loadWindow, repo, session } from './window.ts';

async function rowsOf({ repos = [repo('shop')], sessions = [], worktrees = [], filter = '', selectedId = undefined }) {
  const ui = await loadWindow();
  return ui.sidebarRows(ui.sortedRepos(repos), sessions, worktrees, filter, selectedId).map((row) => {
    if (row.kind === 'session') return row.inWorktree ? `${row.session.id} in worktree` : row.session.id;
    if (row.kind === 'worktree') return row.worktree.branch;
    return row.kind === 'more' ? `${row.count} earlier` : row.repo.name;
  });
}

const stopped = (id: string, more = {}) => session(id, { state: 'stopped', ...more });

test('repositories are sorted by name, with numbers in their natural order', async () => {
  const repos = ['app10', 'Zoo', 'app2'].map((name) => repo(name));
  expect(await rowsOf({ repos })).toEqual(['app2', 'app10', 'Zoo']);
});

test('a repository shows its four newest sessions, the running ones and the selected one', async () => {
  const older = [session('running'), stopped('selected'), stopped('old')];
  const newer = [...['1', '2', '3', '4'].map((id) => stopped(id)), stopped('archived', { archived: true })];
  const rows = await rowsOf({ sessions: [...older, ...newer], selectedId: 'selected' });
  expect(rows).toEqual(['shop', '4', '3', '2', '1', 'selected', 'running', '2 earlier']);
});

test("a worktree's sessions are listed under it", async () => {
  const worktrees = [{ path: '/trees/fix', repoPath: '/code/shop', branch: 'fix', base: 'main' }];
  const sessions = [session('a'), session('b', { folder: '/trees/fix' }), stopped('c', { folder: '/trees/removed' })];
  expect(await rowsOf({ sessions, worktrees })).toEqual(['shop', 'c', 'a', 'fix', 'b in worktree']);
});

test('a repository that has left the list stays while one of its sessions runs', async () => {
  const sessions = [session('a', { repoPath: '/code/gone' }), stopped('b', { repoPath: '/code/forgotten' })];
  expect(await rowsOf({ sessions })).toEqual(['gone', 'a', 'shop']);
});

test.each([
  ['SHO', ['shop']],
  ['release', ['docs']],
  ['shop release', []],
  ['code', []],
  ['code/', ['docs', 'shop']],
])('the filter "%s" leaves %j', async (filter, expected) => {
  const repos = [repo('shop'), repo('docs', { status: { kind: 'git', branch: 'release', changedFiles: 0 } })];
  expect(await rowsOf({ repos, filter })).toEqual(expected);
});
