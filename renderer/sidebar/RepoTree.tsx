import { FolderPlus, GitBranch, LoaderCircle, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { View } from '../../shared/inputs.ts';
import { LaunchButton } from '../launch/LaunchButton.tsx';
import { RepoStatusLine } from '../repo/RepoStatusLine.tsx';
import { StateIndicator, titleOf } from '../session/StateIndicator.tsx';
import { fireAndForget } from '../state/api.ts';
import { navigate, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { type SidebarRow, sidebarRows, sortedRepos } from './rows.ts';

const keyOf = (row: SidebarRow): string =>
  `${row.kind}:${row.kind === 'session' ? row.session.id : row.kind === 'worktree' ? row.worktree.path : row.repo.path}`;
const keyOfView = (view: View): string =>
  `${view.kind}:${view.kind === 'session' ? view.id : view.kind === 'repo' ? view.path : ''}`;

function Row({ row, selected }: { row: SidebarRow; selected: boolean }): ReactNode {
  const current = selected ? 'page' : undefined;
  if (row.kind === 'session') {
    const { session } = row;
    return (
      <button
        type="button"
        className={`side-row nested ${row.inWorktree ? 'in-worktree' : ''}`}
        aria-current={current}
        onClick={() => navigate({ kind: 'session', id: session.id })}
      >
        <StateIndicator state={session.state} />
        <span className="truncate">{titleOf(session)}</span>
      </button>
    );
  }
  const { repo } = row;
  const show = (): void => navigate({ kind: 'repo', path: repo.path });
  if (row.kind === 'worktree') {
    return (
      <button type="button" className="side-row nested worktree" title={row.worktree.path} onClick={show}>
        <GitBranch aria-hidden />
        <span className="truncate">{row.worktree.branch}</span>
      </button>
    );
  }
  if (row.kind === 'more') {
    return (
      <button type="button" className="side-row nested more" onClick={show}>
        {row.count} earlier
      </button>
    );
  }
  return (
    <div className={`side-row repo ${selected ? 'selected' : ''}`}>
      <button type="button" className="side-text" title={repo.path} aria-current={current} onClick={show}>
        {/* The benchmark reads from this when the list was painted. */}
        <span className="truncate" {...{ elementtiming: 'repository' }}>
          {repo.name}
        </span>
        <RepoStatusLine repo={repo} />
      </button>
      <LaunchButton repo={repo} small />
    </div>
  );
}

export function RepoTree(): ReactNode {
  const [repos, sessions, view, scanning] = [
    useApp((app) => app.repos),
    useApp((app) => app.sessions),
    useApp((app) => app.view),
    useApp((app) => app.scanning),
  ];
  const worktrees = useApp((app) => app.worktrees);
  const [filter, setFilter] = useState('');
  const sorted = useMemo(() => sortedRepos(repos.values()), [repos]);
  const selectedId = view.kind === 'session' ? view.id : undefined;
  const rows = useMemo(
    () => sidebarRows(sorted, [...sessions.values()], worktrees, filter, selectedId),
    [sorted, sessions, worktrees, filter, selectedId],
  );

  const list = useRef<VListHandle>(null);
  const revealed = useRef<string>(undefined);
  const selectedKey = keyOfView(view);
  useEffect(() => {
    const index = revealed.current === selectedKey ? -1 : rows.findIndex((row) => keyOf(row) === selectedKey);
    if (index < 0) return;
    revealed.current = selectedKey;
    list.current?.scrollToIndex(index, { align: 'nearest' });
  }, [rows, selectedKey]);

  const emptyMessage = filter
    ? 'No repository matches. Clear the filter to see all.'
    : scanning
      ? 'Looking for repositories…'
      : 'Add a folder to see its repositories here.';
  return (
    <section className="repo-tree" aria-label="Repositories">
      <div className="side-heading">
        <h2 className="grow">Repositories</h2>
        <Button
          variant="quiet"
          icon={scanning ? LoaderCircle : RefreshCw}
          className={scanning ? 'busy' : undefined}
          aria-label="Scan again"
          onClick={() => fireAndForget('rescan')}
        />
        <Button
          variant="quiet"
          icon={FolderPlus}
          aria-label="Add folder"
          onClick={() => fireAndForget('chooseFolders')}
        />
      </div>
      {repos.size > 0 && (
        <input
          className="field filter"
          type="search"
          aria-label="Filter repositories"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {rows.length === 0 && <p className="side-empty">{emptyMessage}</p>}
      <VirtualList ref={list} data={rows} className="repo-rows" bufferSize={60} style={{ height: undefined }}>
        {(row) => <Row key={keyOf(row)} row={row} selected={keyOf(row) === selectedKey} />}
      </VirtualList>
    </section>
  );
}
