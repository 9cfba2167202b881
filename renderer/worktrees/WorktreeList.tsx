import { GitBranch, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Worktree } from '../../shared/changes.ts';
import { launch } from '../launch/launch.ts';
import { useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { fromHome } from '../ui/format.ts';

function factsOf({ base, found, foreign, port }: Worktree): string {
  const origin = foreign
    ? `#${foreign.number} by ${foreign.author}`
    : found
      ? 'made outside Gatehouse'
      : `from ${base}`;
  return port ? `${origin} · port ${port}` : origin;
}

export function WorktreeList({ repoPath }: { repoPath: string }): ReactNode {
  const home = useApp((app) => app.home);
  const worktrees = useApp((app) => app.worktrees).filter((worktree) => worktree.repoPath === repoPath);
  return (
    <section aria-label="Worktrees">
      <h2>Worktrees</h2>
      <div className="card">
        {worktrees.length === 0 && (
          <p className="card-row muted">None yet. New task gives an agent a folder and a branch of its own.</p>
        )}
        {worktrees.map((worktree) => (
          <div key={worktree.path} className="card-row">
            <GitBranch aria-hidden className="muted" />
            <div className="grow">
              <strong>{worktree.branch}</strong> <span className="muted">{factsOf(worktree)}</span>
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
