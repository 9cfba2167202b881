import { Ellipsis, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Problem } from '../../shared/problem.ts';
import type { Repo } from '../../shared/repo.ts';
import type { Session } from '../../shared/session.ts';
import { CommandItems } from '../commands/CommandItems.tsx';
import { LaunchButton } from '../launch/LaunchButton.tsx';
import { SandboxChoice } from '../sandbox/SandboxChoice.tsx';
import { shownState, titleOf } from '../session/labels.ts';
import { StateIndicator } from '../session/StateIndicator.tsx';
import { navigate, useAgentName, useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { formatWhen, fromHome } from '../ui/format.ts';
import { Menu } from '../ui/Menu.tsx';
import { Note } from '../ui/Note.tsx';
import { Rows } from '../ui/Rows.tsx';
import { WorktreeList } from '../worktrees/WorktreeList.tsx';
import { OutsideSessions } from './OutsideSessions.tsx';
import { RepoStatusLine } from './RepoStatusLine.tsx';

function problemWith({ status }: Repo): Problem | undefined {
  if (status?.kind === 'missing')
    return { message: 'This folder is not there any more.', hint: 'If it was moved, add it again from its new place.' };
  return status?.kind === 'unreadable'
    ? {
        message: 'git cannot read this repository.',
        hint: 'Run `git status` there to see why.',
        detail: status.message,
      }
    : undefined;
}

function SessionRow({ session }: { session: Session }): ReactNode {
  return (
    <button type="button" className="card-row" onClick={() => navigate({ kind: 'session', id: session.id })}>
      <StateIndicator state={shownState(session)} />
      <span className="grow truncate">{titleOf(session)}</span>
      {session.archived && <Badge>Archived</Badge>}
      <small>{useAgentName(session.agentId)}</small>
      <small>{formatWhen(session.updatedAt)}</small>
    </button>
  );
}

export function RepoPage({ repo }: { repo: Repo }): ReactNode {
  const home = useApp((app) => app.home);
  const sessions = useApp(
    useShallow((app) => [...app.sessions.values()].filter((session) => session.repoPath === repo.path).reverse()),
  );
  const problem = problemWith(repo);
  // A first start with a folder on the command line never shows the welcome page.
  const offersSandbox = useApp((app) => app.sandboxOffer !== undefined && repo.origin !== 'demo');
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>{repo.name}</h1>
          <p className="meta">
            <span>{fromHome(repo.path, home)}</span>
            <RepoStatusLine repo={repo} />
          </p>
        </div>
        <Menu trigger={<Button variant="quiet" icon={Ellipsis} aria-label="Repository menu" />}>
          <CommandItems groups={[['repoSetup'], ['openEditor', 'openTerminal', 'openFiles']]} />
        </Menu>
        {repo.origin !== 'demo' && (
          <Button icon={SquarePen} onClick={() => openDialog({ kind: 'task', repoPath: repo.path })}>
            New task…
          </Button>
        )}
        <LaunchButton repo={repo} />
      </header>
      <div className="page">
        <div className="page-column">
          {problem && <Note level="warning" problem={problem} />}
          {offersSandbox && (
            <div className="card">
              <SandboxChoice />
            </div>
          )}
          {repo.status?.kind === 'git' && <WorktreeList repoPath={repo.path} />}
          <section>
            <h2>Sessions</h2>
            <div className="card">
              {sessions.length === 0 && (
                <p className="card-row muted">None yet. Choose New session to put an agent to work here.</p>
              )}
              <Rows rows={sessions} label="Sessions">
                {(session) => <SessionRow session={session} />}
              </Rows>
            </div>
          </section>
          {repo.status?.kind === 'git' && <OutsideSessions key={repo.path} repoPath={repo.path} />}
        </div>
      </div>
    </>
  );
}
