import { Hand } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { PendingRequest } from '../../shared/request.ts';
import { review } from '../requests/attention.ts';
import { summaryOf } from '../requests/summary.ts';
import { useApp } from '../state/app.ts';
import { baseName, hasMod } from '../ui/format.ts';
import { Visible } from '../ui/Visible.tsx';

function reviewNext(event: KeyboardEvent): void {
  if (!hasMod(event) || event.key.toLowerCase() !== 'j') return;
  const { requests, view } = useApp.getState();
  const next = requests.find((request) => view.kind === 'session' && view.id === request.sessionId) ?? requests[0];
  if (next) review(next);
}

function Entry({ request }: { request: PendingRequest }): ReactNode {
  const session = useApp((app) => app.sessions.get(request.sessionId));
  if (!session) return null;
  return (
    <button type="button" className="side-row need" onClick={() => review(request)}>
      <Hand aria-hidden />
      <span className="side-text">
        <span className="truncate">
          <Visible text={summaryOf(request, session.folder)} />
        </span>
        <small className="truncate">{baseName(session.repoPath)}</small>
      </span>
    </button>
  );
}

export function NeedsYou(): ReactNode {
  const requests = useApp((app) => app.requests);
  useEffect(() => {
    window.addEventListener('keydown', reviewNext);
    return () => window.removeEventListener('keydown', reviewNext);
  }, []);
  return (
    <section className="needs-you" aria-label="Needs you">
      <h2 className="side-heading">
        Needs you {requests.length > 0 && <span className="count">{requests.length}</span>}
      </h2>
      <div className="needs-list">
        {requests.length === 0 && <p className="side-empty">Nothing is waiting.</p>}
        {requests.map((request) => (
          <Entry key={request.id} request={request} />
        ))}
      </div>
    </section>
  );
}
