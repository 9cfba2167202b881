import './ship.css';
import { ArrowUp, Forward, GitMerge, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isBusy, type Session } from '../../shared/session.ts';
import { isOpen, type PullSummary, type Work } from '../../shared/ship.ts';
import { plural } from '../../shared/text.ts';
import { openDialog } from '../state/dialogs.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { dismissNews, sendConflict, sendNews } from './hand-over.ts';
import { PULL_STATES, standingOf } from './labels.ts';
import { startSync } from './sync.ts';
import { useFreshWork, useWork } from './useWork.ts';

function CleanUp({ session: { id: sessionId, archived } }: { session: Session }): ReactNode {
  return !archived && <Button onClick={() => openDialog({ kind: 'cleanUp', sessionId })}>Clean up…</Button>;
}

/** The one thing that the pull request is waiting for, if it can be done from here. */
function PullAction({ session, pull, work }: { session: Session; pull: PullSummary; work?: Work }): ReactNode {
  if (pull.state === 'merged') return <CleanUp session={session} />;
  if (pull.news)
    return (
      <>
        <AsyncButton variant="quiet" action={() => dismissNews(session)}>
          Dismiss
        </AsyncButton>
        <AsyncButton variant="primary" icon={Forward} action={() => sendNews(session)}>
          Send to the agent
        </AsyncButton>
      </>
    );
  if (!isOpen(pull) || !work || work.branch !== pull.branch || isBusy(session.state)) return null;
  if (work.unpushed)
    return (
      <AsyncButton icon={ArrowUp} action={() => startSync(session.id, 'push')}>
        Push {plural(work.unpushed, 'commit')}
      </AsyncButton>
    );
  return pull.conflicts && <AsyncButton action={() => startSync(session.id, 'update')}>Update from base</AsyncButton>;
}

function pullInWords(pull: PullSummary): string {
  if (!isOpen(pull)) return pull.state === 'merged' ? `Merged into ${pull.base}` : 'Closed without a merge';
  return pull.news?.words ?? (pull.stale ? `Not up to date: ${pull.stale}` : standingOf(pull));
}

function contentOf(session: Session, work?: Work): ReactNode {
  const { id: sessionId, pull, state } = session;
  if (work?.conflicts && !isBusy(state))
    return (
      <>
        <Badge tone="warning" icon={TriangleAlert}>
          Conflicts
        </Badge>
        <span className="grow truncate">{plural(work.conflicts, 'file is', 'files are')} not resolved</span>
        <AsyncButton action={() => sendConflict(session)}>Ask the agent to resolve</AsyncButton>
      </>
    );
  if (pull) {
    const { label, icon, tone } = PULL_STATES[pull.state];
    return (
      <>
        <button type="button" className="pull-link" onClick={() => openDialog({ kind: 'pullDetails', sessionId })}>
          <Badge tone={tone} icon={icon}>
            #{pull.number} {label}
          </Badge>
          <span className={`truncate ${pull.news ? 'news' : ''}`}>
            <EscapedText text={pullInWords(pull)} />
          </span>
          <span className="more">Details</span>
        </button>
        <span className="grow" />
        <PullAction session={session} pull={pull} work={work} />
      </>
    );
  }
  if (!work?.merged || work.uncommitted > 0) return null;
  return (
    <>
      <Badge tone="good" icon={GitMerge}>
        Merged
      </Badge>
      <span className="grow truncate">
        {work.base} has all of {work.branch}
      </span>
      <CleanUp session={session} />
    </>
  );
}

/** A line under the session's header, there only once it has a pull request, a conflict or a merge to tell of. */
export function ShipBar({ session }: { session: Session }): ReactNode {
  useFreshWork(session.id, { opened: true });
  const content = contentOf(session, useWork(session));
  return (
    content && (
      <section className="ship-bar" aria-label="Branch">
        {content}
      </section>
    )
  );
}
