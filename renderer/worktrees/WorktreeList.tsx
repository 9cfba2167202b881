import { GitBranch, GitBranchPlus, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { launch } from '../launch/launch.ts';
import { useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { fromHome } from '../ui/format.ts';

export function WorktreeList({ repoPath }: { repoPath: string }): ReactNode {
  const home = useApp((app) => app.home);
  const worktrees = useApp((app) => app.worktrees).filter((worktree) => worktree.repoPath === repoPath);
  return (
    <section aria-label="Worktrees">
      <div className="section-heading">
        <h2 className="grow">Worktrees</h2>
        <Button variant="quiet" icon={GitBranchPlus} onClick={() => openDialog({ kind: 'newWorktree', repoPath })}>
          New worktree…
        </Button>
      </div>
      <div className="card">
        {worktrees.length === 0 && (
          <p className="card-row muted">None yet. A worktree gives an agent a folder and a branch of its own.</p>
        )}
        {worktrees.map((worktree) => (
          <div key={worktree.path} className="card-row">
            <GitBranch aria-hidden className="muted" />
            <div className="grow">
              <strong>{worktree.branch}</strong> <span className="muted">from {worktree.base}</span>
              <small className="truncate">{fromHome(worktree.path, home)}</small>
            </div>
            <Button
              variant="quiet"
              icon={Play}
              aria-label={`New session in ${worktree.branch}`}
              onClick={() => launch({ repoPath, worktree: worktree.path })}
            />
            <Button
              variant="quiet"
              icon={Trash2}
              aria-label={`Remove ${worktree.branch}`}
              onClick={() => openDialog({ kind: 'removeWorktree', worktree })}
            />
          </div>
        ))}
      </div>
    </section>
  );
}
