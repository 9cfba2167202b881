import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Answer, PendingRequest } from '../../shared/request.ts';
import type { Session } from '../../shared/session.ts';
import { editDraft } from '../composer/drafts.ts';
import { composerHasFocus } from '../composer/focus.ts';
import { titleOf } from '../session/labels.ts';
import { fireAndForget } from '../state/api.ts';
import { useAgentName, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { fromHome, hasMod } from '../ui/format.ts';
import { Approval } from './Approval.tsx';
import { postpone, showRequest } from './attention.ts';
import { QuestionBody } from './QuestionBody.tsx';
import { pressShortcut } from './ShortcutButton.tsx';
import { headingOf } from './summary.ts';
import { useArmed } from './useArmed.ts';

interface Props {
  request: PendingRequest;
  /** All of the session's requests, this one included. */
  siblings: PendingRequest[];
  session: Session;
}

export function RequestDialog({ request, siblings, session }: Props): ReactNode {
  const armed = useArmed(request.id);
  const [interruptedTyping] = useState(() => (composerHasFocus() ? request.id : undefined));
  const { kind, command, title } = headingOf(request, useAgentName(session.agentId));
  const home = useApp((app) => app.home);
  const elsewhere = useApp((app) => app.requests.length) - siblings.length;
  const place = siblings.indexOf(request);
  const previous = siblings[place - 1];
  const next = siblings[place + 1];
  const later = (): void => postpone(session.id, 'later');
  function answer(given: Answer): void {
    if (armed) fireAndForget('answer', { requestId: request.id, answer: given });
  }

  function onKeyDown(event: KeyboardEvent<HTMLDialogElement>): void {
    if (hasMod(event)) return pressShortcut(event);
    if (armed || event.target !== event.currentTarget || event.key.length > 1) return;
    event.preventDefault();
    // The dialog opened just as the person began a message. Close it, and put the letter in the composer.
    if (interruptedTyping !== request.id || event.key === ' ') return;
    flushSync(() => postpone(session.id, 'held'));
    editDraft(session.id, (draft) => draft + event.key);
  }

  return (
    <Dialog
      label={`${kind}: ${command ? `${command} ` : ''}${title}`}
      kind="request"
      className="request-dialog"
      contentKey={request.id}
      onDismiss={later}
      onKeyDown={onKeyDown}
    >
      <header>
        <div className="grow">
          <h2>
            {command && (
              <>
                <code>
                  <EscapedText text={command} />
                </code>{' '}
              </>
            )}
            <EscapedText text={title} />
          </h2>
          <p className="meta">
            <span>
              <EscapedText text={titleOf(session)} />
            </span>
            <span>
              <EscapedText text={fromHome(session.folder, home)} />
            </span>
            {request.kind === 'approval' && request.call.subagent && <span>Sub-agent: {request.call.subagent}</span>}
          </p>
        </div>
        {elsewhere > 0 && <small>{elsewhere} more in other sessions</small>}
        {siblings.length > 1 && (
          <div className="pager">
            <Button
              variant="quiet"
              icon={ChevronLeft}
              aria-label="Previous request"
              disabled={!previous}
              onClick={() => {
                if (previous) showRequest(previous);
              }}
            />
            {place + 1} of {siblings.length}
            <Button
              variant="quiet"
              icon={ChevronRight}
              aria-label="Next request"
              disabled={!next}
              onClick={() => {
                if (next) showRequest(next);
              }}
            />
          </div>
        )}
        <Button variant="quiet" icon={X} aria-label="Later" title="Later (Esc)" onClick={later} />
      </header>
      {request.kind === 'approval' ? (
        <Approval key={request.id} request={request} session={session} armed={armed} answer={answer} />
      ) : (
        <QuestionBody key={request.id} request={request} armed={armed} answer={answer} />
      )}
    </Dialog>
  );
}
