import { FolderPlus, GitBranch, LoaderCircle, RefreshCw, SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { View } from '../../shared/inputs.ts';
import { runCommand } from '../commands/commands.ts';
import { LaunchButton } from '../launch/LaunchButton.tsx';
import { RepoStatusLine } from '../repo/RepoStatusLine.tsx';
import { shownState, titleOf } from '../session/labels.ts';
import { StateIndicator } from '../session/StateIndicator.tsx';
import { fireAndForget } from '../state/api.ts';
import { navigate, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { type SidebarRow, sidebarRows, sortedRepos } from './rows.ts';

function keyOf(row: SidebarRow): string {
  if (row.kind === 'session') return `session:${row.session.id}`;
  if (row.kind === 'worktree') return `worktree:${row.worktree.path}`;
  return `${row.kind}:${row.repo.path}`;
}

/** The key of the row that stands for this view. */
function keyOfView(view: View): string {
  if (view.kind === 'session') return `session:${view.id}`;
  return view.kind === 'repo' ? `repo:${view.path}` : view.kind;
}

function emptyMessage(filter: string, scanning: boolean): string {
  if (filter) return 'No repository matches. Clear the filter to see all.';
  return scanning ? 'Looking for repositories…' : 'Add a folder to see its repositories here.';
}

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
        <StateIndicator state={shownState(session)} />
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
        {/* The start-up benchmark uses this attribute to learn when the list was painted. */}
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
  const repos = useApp((app) => app.repos);
  const sessions = useApp((app) => app.sessions);
  const view = useApp((app) => app.view);
  const scanning = useApp((app) => app.scanning);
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

  return (
    <section className="repo-tree" aria-label="Repositories">
      <div className="side-heading">
        <h2 className="grow">Repositories</h2>
        {repos.size > 0 && (
          <Button variant="quiet" icon={SquarePen} aria-label="New task" onClick={() => runCommand('newTask')} />
        )}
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
      {rows.length === 0 && <p className="side-empty">{emptyMessage(filter, scanning)}</p>}
      <VirtualList ref={list} data={rows} className="repo-rows" bufferSize={60} style={{ height: undefined }}>
        {(row) => <Row key={keyOf(row)} row={row} selected={keyOf(row) === selectedKey} />}
      </VirtualList>
    </section>
  );
}
