import './queue.css';
import { ArrowUp, Pencil, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useState } from 'react';
import type { QueuedMessage } from '../../shared/conversation.ts';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { isBusy, isLive, type Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { resume } from '../launch/launch.ts';
import { fireAndForget, invoke, invokeWithToast } from '../state/api.ts';
import { useAgent } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { focusComposer } from './focus.ts';

interface Place {
  sessionId: string;
  id: string;
}

function Editor({ sessionId, id }: Place): ReactNode {
  const [original, , problem] = useLoaded(useCallback(() => invoke('editQueued', { sessionId, id }), [sessionId, id]));
  const [edited, setEdited] = useState<string>();
  const blank = edited?.trim() === '';
  async function finish(text?: string): Promise<void> {
    if ((await invokeWithToast('saveQueued', { sessionId, id, text })).ok) focusComposer();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const saves = event.key === 'Enter' && !event.shiftKey;
    if (event.nativeEvent.isComposing || (!saves && event.key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (!saves || !blank) void finish(saves ? edited : undefined);
  }
  return (
    <li className="editing">
      {original === undefined ? (
        <small className="grow">{problem?.message ?? 'Loading…'}</small>
      ) : (
        <textarea
          className="field grow"
          aria-label="Queued text"
          autoFocus
          maxLength={MAX_PROMPT_CHARS}
          value={edited ?? original}
          onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
          onChange={({ target }) => setEdited(target.value)}
          onKeyDown={onKeyDown}
        />
      )}
      <Button variant="quiet" onClick={() => void finish()}>
        Cancel
      </Button>
      <Button disabled={blank} onClick={() => void finish(edited)}>
        Save
      </Button>
    </li>
  );
}

function Row({
  sessionId,
  message,
  sendable,
}: {
  sessionId: string;
  message: QueuedMessage;
  sendable: boolean;
}): ReactNode {
  const place = { sessionId, id: message.id };
  if (message.editing) return <Editor {...place} />;
  function leave(method: 'sendQueued' | 'withdrawQueued'): void {
    fireAndForget(method, place);
    focusComposer();
  }
  return (
    <li>
      <span className="grow truncate" dir="auto" title={message.preview}>
        {message.preview}
      </span>
      {!!message.images && <small>{plural(message.images, 'image')}</small>}
      {sendable && <Button variant="quiet" icon={ArrowUp} aria-label="Send now" onClick={() => leave('sendQueued')} />}
      <Button variant="quiet" icon={Pencil} aria-label="Edit" onClick={() => fireAndForget('editQueued', place)} />
      <Button variant="quiet" icon={X} aria-label="Withdraw" onClick={() => leave('withdrawQueued')} />
    </li>
  );
}

function whenSent({ state, queuePaused, queue }: Session): string {
  if (queue?.[0]?.editing) return 'waits until you have saved';
  if (queuePaused && !isBusy(state)) return 'paused until you send a message';
  return isLive(state) ? 'sent when this turn has finished' : 'sent when the session resumes';
}

/** The messages that wait for the end of the turn. */
export function QueueList({ session }: { session: Session }): ReactNode {
  const { id, state, queue } = session;
  const steers = useAgent(session.agentId)?.capabilities.steers ?? false;
  if (!queue) return null;
  const sendable = state === 'idle' || (isBusy(state) && steers);
  return (
    <section className="queue" aria-label="Queue">
      <small>
        {queue.length} queued · {whenSent(session)}
        {!isLive(state) && ' · '}
        {!isLive(state) && (
          <button type="button" className="text-button" onClick={() => void resume(id)}>
            Resume now
          </button>
        )}
      </small>
      <ol>
        {queue.map((message) => (
          <Row key={message.id} sessionId={id} message={message} sendable={sendable} />
        ))}
      </ol>
    </section>
  );
}
