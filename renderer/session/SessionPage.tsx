import './session.css';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import type { Session } from '../../shared/session.ts';
import { watchChanges } from '../changes/changes.ts';
import { Composer } from '../composer/Composer.tsx';
import { QueueList } from '../composer/QueueList.tsx';
import { SetUpStatus } from '../launch/SetUpStatus.tsx';
import { SessionProgress } from '../progress/SessionProgress.tsx';
import { Requests } from '../requests/Requests.tsx';
import { isContained } from '../sandbox/containment.ts';
import { ServerLinks } from '../sandbox/ServerLinks.tsx';
import { FindBar } from '../search/FindBar.tsx';
import { ShipBar } from '../ship/ShipBar.tsx';
import { fireAndForget } from '../state/api.ts';
import { useAgent, useApp } from '../state/app.ts';
import { TerminalDock } from '../terminal/TerminalDock.tsx';
import { watchSession } from '../transcript/items.ts';
import { Transcript, type TranscriptHandle } from '../transcript/Transcript.tsx';
import { fromHome } from '../ui/format.ts';
import { AgentLimits } from './AgentLimits.tsx';
import { SessionAlert } from './SessionAlert.tsx';
import { SessionHeader } from './SessionHeader.tsx';
import { loadedLate } from '../ui/loadedLate.tsx';

const ChangesPane = loadedLate(async () => (await import('../changes/ChangesPane.tsx')).ChangesPane);

/** Clears the session's entry in Needs you once the session is on screen and the window has the focus. */
function useMarkSeen({ id, attention }: Session): void {
  const since = attention?.since;
  useEffect(() => {
    if (since === undefined) return;
    const seen = (): void => fireAndForget('markSeen', id);
    if (document.hasFocus()) seen();
    window.addEventListener('focus', seen);
    return () => window.removeEventListener('focus', seen);
  }, [id, since]);
}

export function SessionPage({ session }: { session: Session }): ReactNode {
  useLayoutEffect(() => watchSession(session.id), [session.id]);
  useLayoutEffect(() => watchChanges(session.id), [session.id]);
  useMarkSeen(session);
  const changesOpen = useApp((app) => app.panes.changes);
  const transcript = useRef<TranscriptHandle>(null);
  const agent = useAgent(session.agentId);
  const home = useApp((app) => app.home);
  const empty = (
    <>
      <h2>What should {agent?.name ?? session.agentId} do?</h2>
      <p>
        It works in <code>{fromHome(session.folder, home)}</code>. Its tool calls pass through the gate
        {isContained(session) && ', and its commands run in the sandbox'}.
      </p>
      {agent && <AgentLimits agent={agent} />}
    </>
  );
  return (
    <>
      <SessionHeader session={session} />
      <ShipBar session={session} />
      <div className="session-body">
        <div className="conversation">
          {session.ports && <ServerLinks ports={session.ports} />}
          <FindBar sessionId={session.id} />
          <Transcript ref={transcript} folder={session.folder} empty={!session.setUp && empty} />
          <div className="session-footer">
            <Composer session={session} onSend={() => transcript.current?.follow()} />
            <SessionProgress session={session} />
            <QueueList session={session} />
            <Requests session={session} />
            <SessionAlert session={session} />
            <SetUpStatus session={session} />
          </div>
        </div>
        {changesOpen && <ChangesPane session={session} />}
      </div>
      <TerminalDock sessionId={session.id} />
    </>
  );
}
