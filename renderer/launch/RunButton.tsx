import { CirclePlay, CircleStop } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import type { Session } from '../../shared/session.ts';
import { COMMAND_TABS } from '../../shared/task.ts';
import { projectPlaceOf } from '../repo/project-place.ts';
import { fireAndForget, invoke } from '../state/api.ts';
import { useApp, useWorktree } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { useTerminalPanel } from '../terminal/panels.ts';
import { Button } from '../ui/Button.tsx';
import { Link } from '../ui/Link.tsx';
import { runProjectCommand } from './project-commands.ts';

const useRunningTab = (sessionId: string): string | undefined =>
  useTerminalPanel(sessionId)?.tabs.find(({ name, exitCode }) => name === COMMAND_TABS.run && exitCode === undefined)
    ?.id;

/** Shown once the repository has a Run command. */
export function RunButton({ session }: { session: Session }): ReactNode {
  const { id, repoPath, folder } = session;
  const saved = useApp((app) => app.settings.values.repoCommands);
  const [setup] = useLoaded(
    useCallback(() => saved && invoke('repoSetup', projectPlaceOf({ repoPath, folder })), [repoPath, folder, saved]),
  );
  const running = useRunningTab(id);
  if (running)
    return (
      <Button
        icon={CircleStop}
        aria-label="End Run"
        aria-pressed
        onClick={() => fireAndForget('closeTerminalTab', running)}
      >
        <span className="wide-only">End Run</span>
      </Button>
    );
  if (!setup?.commands.run) return null;
  return (
    <Button
      icon={CirclePlay}
      aria-label="Run"
      title={`Run ${setup.commands.run}`}
      onClick={() => void runProjectCommand(session, 'run')}
    >
      <span className="wide-only">Run</span>
    </Button>
  );
}

/** The sandbox knows which ports its servers have, and shows those instead. */
export function RunPort({ session: { id, folder, sandbox } }: { session: Session }): ReactNode {
  const port = useWorktree(folder)?.port;
  if (!useRunningTab(id) || !port || sandbox) return null;
  return (
    <span>
      <Link href={`http://localhost:${port}/`}>localhost:{port}</Link>
    </span>
  );
}
