import './session.css';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Session } from '../../shared/session.ts';
import { Requests } from '../requests/Requests.tsx';
import { useAgent, useApp } from '../state/app.ts';
import { watchSession } from '../transcript/items.ts';
import { Transcript, type TranscriptHandle } from '../transcript/Transcript.tsx';
import { fromHome } from '../ui/format.ts';
import { AgentLimits } from './AgentLimits.tsx';
import { Composer } from './Composer.tsx';
import { SessionHeader } from './SessionHeader.tsx';
import { Trouble } from './Trouble.tsx';

export function SessionPage({ session }: { session: Session }): ReactNode {
  useLayoutEffect(() => watchSession(session.id), [session.id]);
  const transcript = useRef<TranscriptHandle>(null);
  const agent = useAgent(session.agentId);
  const home = useApp((app) => app.home);
  const empty = (
    <>
      <h2>What should {agent?.name ?? session.agentId} do?</h2>
      <p>
        It works in <code>{fromHome(session.folder, home)}</code>. Its tool calls pass through the gate.
      </p>
      {agent && <AgentLimits agent={agent} />}
    </>
  );
  return (
    <>
      <SessionHeader session={session} />
      <Transcript ref={transcript} folder={session.folder} empty={empty} />
      <div className="session-foot">
        <Composer session={session} onSend={() => transcript.current?.follow()} />
        <Requests session={session} />
        <Trouble session={session} />
      </div>
    </>
  );
}
