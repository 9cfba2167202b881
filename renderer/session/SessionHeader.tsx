import { Ellipsis, FileDiff, ListChecks, Play, ShieldOff, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandId } from '../../shared/commands.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { CommandItems } from '../commands/CommandItems.tsx';
import { resume } from '../launch/launch.ts';
import { RunButton, RunPort } from '../launch/RunButton.tsx';
import { projectPlaceOf } from '../repo/project-place.ts';
import { BoundaryButton } from '../sandbox/BoundaryButton.tsx';
import { fireAndForget } from '../state/api.ts';
import { setPanes, useAgent, useApp, useRepoName, useWorktree } from '../state/app.ts';
import { TerminalButton } from '../terminal/TerminalButton.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { formatCost, formatUsage } from '../ui/format.ts';
import { Menu } from '../ui/Menu.tsx';
import { modeName, shownState, titleOf } from './labels.ts';
import { StateIndicator } from './StateIndicator.tsx';

const MENU: CommandId[][] = [
  ['find', 'undoTurn', 'continueWith', 'toTerminal', 'sessionAudit'],
  ['setUp', 'repoSetup'],
  ['openEditor', 'openTerminal', 'openFiles'],
  ['rename', 'export', 'archive', 'unarchive', 'delete'],
];

export function SessionHeader({ session }: { session: Session }): ReactNode {
  const agent = useAgent(session.agentId);
  const { id, state, mode, billing, usage, guardian } = session;
  const changesOpen = useApp((app) => app.panes.changes);
  const details = [useWorktree(session.folder)?.branch, agent?.name ?? session.agentId, billing?.label].filter(Boolean);
  const place = [useRepoName(session.repoPath), projectPlaceOf(session).subfolder].filter(Boolean).join('/');
  const unattended = mode === 'unattended';
  return (
    <header className={`page-header ${unattended ? 'unattended' : ''}`}>
      <div className="grow">
        <h1>{titleOf(session)}</h1>
        <p className="meta">
          <span title={session.folder}>{place}</span>
          <RunPort session={session} />
          {details.map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
          {formatUsage(usage) && (
            <span
              title={
                billing?.kind === 'subscription'
                  ? 'What this would cost at API prices. Your subscription covers it.'
                  : 'Tokens and cost, as the agent reports them'
              }
            >
              {formatUsage(usage)}
            </span>
          )}
          {guardian && (
            <span>
              Guardian {guardian.costUsd > 0 ? formatCost(guardian.costUsd) : plural(guardian.tokens, 'token')}
            </span>
          )}
        </p>
      </div>
      {agent?.capabilities.scripted && <Badge tone="accent">Scripted demo</Badge>}
      <BoundaryButton session={session} />
      {session.planning && <Badge icon={ListChecks}>Planning</Badge>}
      {(unattended || mode === 'reviewer') && (
        <Badge tone={unattended ? 'alarm' : 'warning'} icon={ShieldOff} title="The gate's mode">
          {modeName(mode, agent)}
        </Badge>
      )}
      <span role="status" aria-label="Session state">
        <StateIndicator state={shownState(session)} showLabel />
      </span>
      {isLive(state) ? (
        <Button
          key="stop"
          icon={Square}
          aria-label="Stop session"
          disabled={state === 'stopping'}
          onClick={({ detail }) => {
            if (detail < 2) fireAndForget('stop', id);
          }}
        >
          Stop
        </Button>
      ) : (
        <Button
          key="resume"
          icon={Play}
          aria-label="Resume session"
          onClick={({ detail }) => {
            if (detail < 2) void resume(id);
          }}
        >
          Resume
        </Button>
      )}
      <Button
        icon={FileDiff}
        aria-label="Changes"
        aria-pressed={changesOpen}
        onClick={() => setPanes({ changes: !changesOpen })}
      >
        <span className="wide-only">Changes</span>
      </Button>
      <RunButton session={session} />
      <TerminalButton sessionId={id} />
      <Menu trigger={<Button variant="quiet" icon={Ellipsis} aria-label="Session menu" />}>
        <CommandItems groups={MENU} />
      </Menu>
    </header>
  );
}
