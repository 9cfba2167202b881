import { GitBranch, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Repo } from '../../shared/repo.ts';
import { fireAndForget } from '../state/api.ts';

const pathsToRefresh = new Set<string>();

function refreshSoon(path: string): void {
  if (pathsToRefresh.size === 0) {
    requestIdleCallback(
      () => {
        fireAndForget('refreshRepos', [...pathsToRefresh]);
        pathsToRefresh.clear();
      },
      { timeout: 500 },
    );
  }
  pathsToRefresh.add(path);
}

/** Branch and changes. Git is asked only about repositories that are on screen. */
export function RepoStatusLine({ repo: { path, status } }: { repo: Repo }): ReactNode {
  useEffect(() => {
    const refresh = (): void => refreshSoon(path);
    refresh();
    window.addEventListener('focus', refresh);
    return () => {
      window.removeEventListener('focus', refresh);
    };
  }, [path]);

  if (!status) return <span className="repo-status">…</span>;
  if (status.kind === 'plain') return <span className="repo-status">Not a git repository</span>;
  if (status.kind !== 'git') {
    return (
      <span className="repo-status unavailable">
        <TriangleAlert aria-hidden />
        {status.kind === 'missing' ? 'Folder not found' : 'git cannot read it'}
      </span>
    );
  }
  return (
    <span className="repo-status">
      <GitBranch aria-hidden />
      <span className="truncate">{status.branch}</span>
      {status.changedFiles > 0 && (
        <span className="changed">{status.changedFiles.toLocaleString('en-US')} changed</span>
      )}
    </span>
  );
}
