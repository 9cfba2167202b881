import './home.css';
import type { ReactNode } from 'react';
import { attentionInWords } from '../../shared/needs.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { summaryOf } from '../requests/summary.ts';
import { isContained } from '../sandbox/containment.ts';
import { titleOf } from '../session/labels.ts';
import { StateIndicator } from '../session/StateIndicator.tsx';
import { navigate, useAgentName, useApp, useWorktree } from '../state/app.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { baseName, capitalised, formatCost, formatCount, formatDuration, formatWait } from '../ui/format.ts';
import { Rows } from '../ui/Rows.tsx';
import { useNow } from '../ui/useNow.ts';

function Elapsed({ since }: { since: number }): ReactNode {
  return formatDuration(Math.max(0, useNow(1000) - since)).replace(/\.\d/, '');
}

function SessionRow({ session, now }: { session: Session; now: number }): ReactNode {
  const { id, state, folder, doing, problem, attention, turnStartedAt, usage, guardian } = session;
  const request = useApp((app) => app.requests.find(({ sessionId }) => sessionId === id));
  const details = [
    baseName(session.repoPath),
    useWorktree(folder)?.branch,
    useAgentName(session.agentId),
    session.mode === 'unattended' && 'Unattended',
    isContained(session) && 'Sandboxed',
  ];
  const step = doing && (/^(writing|thinking|taking)/.test(doing) ? capitalised(doing) : doing);
  const activity = request
    ? summaryOf(request, folder)
    : (problem?.message ?? step ?? (attention && attentionInWords(attention)));
  const cost = usage.costUsd + (guardian?.costUsd ?? 0);
  const tokens = usage.inputTokens + usage.outputTokens;
  const wait = formatWait(now - session.updatedAt);
  const lastActive = wait === 'now' ? 'just now' : `${wait} ago`;
  return (
    <button type="button" className="card-row overview-row" onClick={() => navigate({ kind: 'session', id })}>
      <span className="side-text">
        <strong className="truncate">{titleOf(session)}</strong>
        <small className="truncate">{details.filter(Boolean).join(' · ')}</small>
      </span>
      <span className="side-text">
        <StateIndicator state={state} showLabel />
        <small className="truncate">{activity && <EscapedText text={activity} />}</small>
      </span>
      <small>{turnStartedAt ? <Elapsed since={turnStartedAt} /> : lastActive}</small>
      <small>{cost > 0 ? formatCost(cost) : tokens > 0 && `${formatCount(tokens)} tokens`}</small>
    </button>
  );
}

/** Every session that is not archived. */
export function Overview(): ReactNode {
  const sessions = [...useApp((app) => app.sessions).values()].filter(({ archived }) => !archived).reverse();
  const now = useNow(30_000);
  const groups = {
    Running: sessions.filter(({ state }) => isLive(state)),
    Earlier: sessions.filter(({ state }) => !isLive(state)),
  };
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Overview</h1>
          <p className="meta">{plural(groups.Running.length, 'session')} running</p>
        </div>
      </header>
      <div className="page">
        <div className="page-column wide">
          {groups.Running.length === 0 && (
            <p className="muted">Nothing is running. Press the play button beside a repository, or resume a session.</p>
          )}
          {Object.entries(groups).map(
            ([title, rows]) =>
              rows.length > 0 && (
                <section key={title} aria-label={title}>
                  <h2>{title}</h2>
                  <div className="card">
                    <Rows rows={rows} label={title}>
                      {(session) => <SessionRow session={session} now={now} />}
                    </Rows>
                  </div>
                </section>
              ),
          )}
        </div>
      </div>
    </>
  );
}
