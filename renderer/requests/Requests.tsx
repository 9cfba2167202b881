import './requests.css';
import { Hand } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Session } from '../../shared/session.ts';
import { useApp } from '../state/app.ts';
import { useNextNeedKeys } from '../terminal/panels.ts';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { requestToShow, showRequest, useAttention } from './attention.ts';
import { RequestDialog } from './RequestDialog.tsx';
import { summaryOf } from './summary.ts';

/** The session's waiting requests: in a dialog, or in a bar when the person is busy or has said "later". */
export function Requests({ session }: { session: Session }): ReactNode {
  const requests = useApp(useShallow((app) => app.requests.filter((request) => request.sessionId === session.id)));
  const shown = useAttention((attention) => requestToShow(requests, attention));
  const reviewKeys = useNextNeedKeys();
  const shownId = shown?.id;
  // Selecting the shown request keeps it on screen while others arrive and close.
  useEffect(() => useAttention.setState({ selectedId: shownId }), [shownId]);

  if (shown) return <RequestDialog request={shown} siblings={requests} session={session} />;
  const [first] = requests;
  if (!first) return null;
  return (
    <section className="request-bar" aria-label="Waiting request" aria-live="polite">
      <Hand aria-hidden />
      <strong>{requests.length > 1 ? `${requests.length} requests wait` : 'Waiting for you'}</strong>
      <span className="grow truncate">
        <EscapedText text={summaryOf(first, session.folder)} />
      </span>
      <Button keys={reviewKeys} onClick={() => showRequest(first)}>
        Review
      </Button>
    </section>
  );
}
