import { ListChecks, Play, ShieldCheck, ShieldOff, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { resume } from '../launch/launch.ts';
import { act } from '../state/api.ts';
import { useAgent } from '../state/app.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { baseName, formatCost, formatUsage } from '../ui/format.ts';
import { SessionMenu } from './SessionMenu.tsx';
import { modeName, StateMark, titleOf } from './StateMark.tsx';

export function SessionHeader({ session }: { session: Session }): ReactNode {
  const agent = useAgent(session.agentId);
  const { id, state, mode, billing, usage, guardian } = session;
  const facts = [agent?.name ?? session.agentId, session.activeModel ?? session.model, billing?.label].filter(Boolean);
  const unattended = mode === 'unattended';
  return (
    <header className={`page-header ${unattended ? 'unattended' : ''}`}>
      <div className="grow">
        <h1>{titleOf(session)}</h1>
        <p className="facts">
          <span title={session.folder}>{baseName(session.repoPath)}</span>
          {facts.map((fact) => (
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
      {session.planning && <Badge icon={ListChecks}>Planning</Badge>}
      <Badge
        tone={unattended ? 'alarm' : mode === 'reviewer' ? 'warning' : 'neutral'}
        icon={unattended || mode === 'reviewer' ? ShieldOff : ShieldCheck}
        title="The gate's mode"
      >
        {modeName(mode, agent)}
      </Badge>
      <span role="status" aria-label="Session state">
        <StateMark state={state} worded />
      </span>
      {isLive(state) ? (
        <Button
          key="stop"
          icon={Square}
          aria-label="Stop session"
          disabled={state === 'stopping'}
          onClick={({ detail }) => detail < 2 && act('stop', id)}
        >
          Stop
        </Button>
      ) : (
        <Button
          key="resume"
          icon={Play}
          aria-label="Resume session"
          onClick={({ detail }) => detail < 2 && void resume(id)}
        >
          Resume
        </Button>
      )}
      <SessionMenu session={session} />
    </header>
  );
}
