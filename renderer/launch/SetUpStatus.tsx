import './set-up.css';
import { CircleAlert, LoaderCircle, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import type { SetUp } from '../../shared/task.ts';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { Hint } from '../ui/Note.tsx';
import { editCommands, runProjectCommand, skipSetUp } from './project-commands.ts';

const ICONS = { due: Wrench, running: LoaderCircle, failed: CircleAlert };

const headline = ({ state, problem }: SetUp): string =>
  problem?.message ?? (state === 'running' ? 'Setting up…' : 'This worktree has not been set up.');

/** A set-up that has not succeeded yet, and the task that waits for it. */
export function SetUpStatus({ session }: { session: Session }): ReactNode {
  const { setUp } = session;
  if (!setUp) return null;
  const { state, command, task, problem, output } = setUp;
  const Icon = ICONS[state];
  return (
    <section className={`set-up ${state}`} aria-label="Set-up">
      <Icon aria-hidden />
      <div className="set-up-text">
        <p role="status" className="truncate" title={command}>
          <strong>{headline(setUp)}</strong>{' '}
          <code>
            <EscapedText text={command} />
          </code>
        </p>
        {problem?.hint && (
          <p>
            <Hint text={problem.hint} />
          </p>
        )}
        {task && (
          <p className="set-up-task" tabIndex={0}>
            <span className="muted">Waiting: </span>
            {task}
          </p>
        )}
      </div>
      <div className="set-up-actions">
        {state !== 'running' && (
          <Button variant="primary" onClick={() => void runProjectCommand(session, 'setup')}>
            {state === 'due' ? 'Run set-up' : 'Try again'}
          </Button>
        )}
        {output !== undefined && <Button onClick={() => void skipSetUp(session, true)}>Send to the agent</Button>}
        <Button onClick={() => void skipSetUp(session, false)}>Skip</Button>
        {state !== 'running' && (
          <Button variant="quiet" onClick={() => editCommands(session)}>
            Change the command…
          </Button>
        )}
      </div>
    </section>
  );
}
