import { CircleAlert, CircleCheck, Forward, GitPullRequest, Hand, Hourglass, ShieldAlert, ShieldX } from 'lucide-react';
import { memo, type ReactNode, useMemo } from 'react';
import { Virtualizer } from 'virtua';
import { shallow } from 'zustand/shallow';
import { type Need, needInWords, needsOf } from '../../shared/needs.ts';
import { goToNeed } from '../requests/attention.ts';
import { summaryOf } from '../requests/summary.ts';
import { titleOf } from '../session/labels.ts';
import { sendNews } from '../ship/hand-over.ts';
import { repoName, useApp } from '../state/app.ts';
import { useNextNeedKeys } from '../terminal/panels.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatWait } from '../ui/format.ts';
import { useNow } from '../ui/useNow.ts';

const ICONS = {
  request: Hand,
  pull: GitPullRequest,
  failed: CircleAlert,
  stalled: Hourglass,
  limit: Hourglass,
  denied: ShieldX,
  finished: CircleCheck,
};

function Entry({ need }: { need: Need }): ReactNode {
  const { session } = need;
  const request = need.kind === 'request' ? need.request : undefined;
  const Icon = request?.kind === 'approval' && request.review ? ShieldAlert : ICONS[need.kind];
  const row = (
    <button
      type="button"
      className={`side-row need ${need.kind}`}
      title={need.kind === 'denied' ? need.denials?.join('\n') : undefined}
      onClick={() => goToNeed(need)}
    >
      <Icon aria-hidden />
      <span className="side-text">
        <span className="truncate">
          <EscapedText text={need.kind === 'request' ? summaryOf(need.request, session.folder) : needInWords(need)} />
        </span>
        <small className="truncate">
          {repoName(session.repoPath)} · {titleOf(session)}
        </small>
      </span>
      <small>{formatWait(useNow(15_000) - need.since)}</small>
    </button>
  );
  if (need.kind !== 'pull') return row;
  return (
    <div className="need-with-action">
      {row}
      <AsyncButton variant="quiet" icon={Forward} aria-label="Send to the agent" action={() => sendNews(session)} />
    </div>
  );
}

// Each change makes the whole list anew, so an entry is compared by what it holds.
const StableEntry = memo(Entry, (before, after) => shallow(before.need, after.need));

export function NeedsYou(): ReactNode {
  const nextKeys = useNextNeedKeys();
  const sessions = useApp((app) => app.sessions);
  const requests = useApp((app) => app.requests);
  const needs = useMemo(() => needsOf(sessions, requests), [sessions, requests]);
  return (
    <section className="needs-you" aria-label="Needs you">
      <div className="side-heading">
        <h2>Needs you</h2>
        {needs.length > 0 && (
          <>
            <span className="count">{needs.length}</span>
            <kbd title="Go to the next">{nextKeys}</kbd>
          </>
        )}
      </div>
      <div className="needs-list virtual">
        {needs.length === 0 ? (
          <p className="side-empty">Nothing is waiting.</p>
        ) : (
          <Virtualizer data={needs}>{(need) => <StableEntry key={need.key} need={need} />}</Virtualizer>
        )}
      </div>
    </section>
  );
}
