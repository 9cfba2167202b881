import './home.css';
import type { ReactNode } from 'react';
import { needsOf } from '../../shared/needs.ts';
import { currentSessions } from '../../shared/session.ts';
import { useApp } from '../state/app.ts';
import { Rows } from '../ui/Rows.tsx';
import { useNow } from '../ui/useNow.ts';
import { overviewGroups } from './overview-groups.ts';
import { OverviewRow } from './OverviewRow.tsx';

/** Every session that is not archived. */
export function Overview(): ReactNode {
  const sessions = useApp((app) => app.sessions);
  const requests = useApp((app) => app.requests);
  const now = useNow(30_000);
  const needs = new Map(
    needsOf(sessions, requests)
      .reverse()
      .map((need) => [need.session.id, need]),
  );
  const current = currentSessions(sessions.values());
  const groups = Object.entries(overviewGroups([...sessions.values()], needs)).filter(([, rows]) => rows.length > 0);
  const counts = groups.flatMap(([title, rows]) =>
    title === 'Earlier' ? [] : `${rows.length} ${title.toLowerCase()}`,
  );
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Overview</h1>
          <p className="meta">{counts.join(' · ') || 'Nothing is running'}</p>
        </div>
      </header>
      <div className="page">
        <div className="page-column wide">
          {counts.length === 0 && (
            <p className="muted">Press the play button beside a repository, or resume a session.</p>
          )}
          {groups.map(([title, rows]) => (
            <section key={title} aria-label={title}>
              <h2>{title}</h2>
              <div className="card">
                <Rows rows={rows} label={title}>
                  {(session) => (
                    <OverviewRow
                      session={session}
                      need={needs.get(session.id)}
                      isCurrent={current.has(session.id)}
                      now={now}
                    />
                  )}
                </Rows>
              </div>
            </section>
          ))}
        </div>
      </div>
    </>
  );
}
