import './sandbox.css';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { useAgent, useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { containmentOf, obstacleToSandbox, type SandboxFields, wantsSandbox } from './containment.ts';
import { toggleSandbox } from './switching.ts';

export function SandboxSwitch(session: SandboxFields & Pick<Session, 'id' | 'agentId' | 'mode'>): ReactNode {
  const agent = useAgent(session.agentId);
  const status = useApp((app) => app.sandbox);
  const wanted = wantsSandbox(session);
  const obstacle = wanted ? undefined : obstacleToSandbox(status, agent, session.mode);
  const pending = containmentOf(session).startsWith('turning');
  return (
    // It stays focusable while it cannot be used, so that the keyboard also reaches the reason.
    <button
      type="button"
      role="switch"
      className="button quiet sandbox-switch"
      aria-checked={wanted}
      aria-disabled={obstacle !== undefined}
      title={obstacle?.message ?? 'Switching restarts the agent, and ends its background commands.'}
      onClick={() => (obstacle ? openDialog({ kind: 'boundary', sessionId: session.id }) : toggleSandbox(session))}
    >
      <span className="switch" aria-hidden />
      Sandbox
      {pending && <span className="pending wide-only">{wanted ? 'on' : 'off'} once idle</span>}
    </button>
  );
}
