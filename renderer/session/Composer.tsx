import { ArrowUp, Pause } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { resume } from '../launch/launch.ts';
import { releaseHeld } from '../requests/attention.ts';
import { act, call } from '../state/api.ts';
import { useAgentName } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { editDraft, saveDrafts, useDrafts } from './drafts.ts';

export const COMPOSER_ID = 'composer';

async function deliver(session: Session, text: string): Promise<void> {
  const sessionId = session.id;
  // Resuming can stop to ask a question, and the text stays in the draft until that is answered.
  if (!isLive(session.state) && !(await resume(sessionId))) return;
  editDraft(sessionId, (draft) => (draft.startsWith(text) ? draft.slice(text.length) : draft));
  const sent = await call('send', { sessionId, text });
  editDraft(sessionId, (draft) => (sent.ok ? draft : text + draft));
  releaseHeld(sessionId);
}

export function Composer({ session, onSend }: { session: Session; onSend: () => void }): ReactNode {
  const draft = useDrafts((drafts) => drafts[session.id]) ?? '';
  const agentName = useAgentName(session.agentId);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const busy = session.state === 'working' || session.state === 'waiting' || session.state === 'stalled';
  const tooLong = draft.length > MAX_PROMPT_CHARS;
  const sendable = draft.trim() !== '' && !tooLong && session.state !== 'stopping';

  function send(): void {
    if (!sendable) return;
    onSend();
    void deliver(session, draft);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  const placeholder = !isLive(session.state)
    ? 'Send a message to resume this session'
    : busy
      ? 'Add to what it is doing'
      : `Tell ${agentName} what to do`;
  return (
    <div className="composer">
      <textarea
        ref={field}
        id={COMPOSER_ID}
        aria-label="Message"
        rows={1}
        placeholder={placeholder}
        value={draft}
        onChange={({ target }) => editDraft(session.id, () => target.value)}
        onBlur={saveDrafts}
        onKeyDown={onKeyDown}
      />
      <div className="composer-bar">
        {tooLong ? (
          <small className="grow fault" role="alert">
            A message holds at most {MAX_PROMPT_CHARS.toLocaleString('en-US')} characters. Save the text to a file and
            name that.
          </small>
        ) : (
          <small className="grow">{session.activity ?? 'Enter sends · Shift+Enter adds a line'}</small>
        )}
        {busy && (
          <Button icon={Pause} onClick={() => act('interrupt', session.id)}>
            Interrupt
          </Button>
        )}
        <Button look="primary" icon={ArrowUp} aria-label="Send" disabled={!sendable} onClick={send} />
      </div>
    </div>
  );
}
