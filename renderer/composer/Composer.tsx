import './composer.css';
import { ArrowUp, ListEnd, Pause, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Image } from '../../shared/inputs.ts';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { isBusy, isLive, type Session } from '../../shared/session.ts';
import { fireAndForget } from '../state/api.ts';
import { useAgent, useAgentName } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { editDraft, saveDrafts, useDrafts } from './drafts.ts';
import { registerComposer } from './focus.ts';
import { attachImages, editImages, useImages } from './images.ts';
import { type Delivery, sendDraft } from './send.ts';
import { SessionControls } from './SessionControls.tsx';
import { type Completion, useCompletion } from './useCompletion.ts';
import { usePromptHistory } from './usePromptHistory.ts';

function placeholderFor({ state, planning }: Session, agentName: string, steers: boolean): string {
  if (!isLive(state)) return 'Send a message to resume this session';
  if (isBusy(state))
    return steers ? 'Enter adds to what it is doing, Alt Enter queues' : 'Queue a message for after this turn';
  return `Tell ${agentName} what to ${planning ? 'plan' : 'do'}. @ for files, / for commands`;
}

function Suggestions({ suggestions, active, accept }: Completion): ReactNode {
  return (
    <div
      id="suggestions"
      className="menu suggestions"
      role="listbox"
      aria-label="Suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, index) => (
        <div
          key={suggestion.text}
          id={`suggestion-${index}`}
          className="menu-item"
          role="option"
          aria-selected={index === active}
          onClick={() => accept(suggestion)}
        >
          <span className="truncate">{suggestion.text}</span>
          <small className="grow truncate">{suggestion.detail}</small>
        </div>
      ))}
    </div>
  );
}

function AttachedImages({ sessionId, images }: { sessionId: string; images: Image[] }): ReactNode {
  return (
    <div className="attached">
      {images.map((image, index) => (
        <div key={index}>
          <img src={`data:${image.mimeType};base64,${image.data}`} alt={`Image ${index + 1}`} />
          <Button
            icon={X}
            aria-label={`Remove image ${index + 1}`}
            onClick={() => editImages(sessionId, (all) => all.toSpliced(index, 1))}
          />
        </div>
      ))}
    </div>
  );
}

export function Composer({ session, onSend }: { session: Session; onSend: () => void }): ReactNode {
  const { id, state } = session;
  const draft = useDrafts((drafts) => drafts[id]) ?? '';
  const images = useImages((all) => all[id]) ?? [];
  const agentName = useAgentName(session.agentId);
  const steers = useAgent(session.agentId)?.capabilities.steers ?? false;
  const busy = isBusy(state);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => (field.current ? registerComposer(field.current) : undefined), []);
  useLayoutEffect(() => field.current?.focus(), []);
  const [caret, setCaret] = useState(0);
  const recall = usePromptHistory(id, draft);
  const completion = useCompletion(id, draft, caret, (from, text) => {
    flushSync(() => editDraft(id, () => draft.slice(0, from) + text + draft.slice(caret)));
    field.current?.setSelectionRange(from + text.length, from + text.length);
    setCaret(from + text.length);
  });
  const suggesting = completion.suggestions.length > 0;
  const tooLong = draft.length > MAX_PROMPT_CHARS;
  const sendable = draft.trim() !== '' && !tooLong && state !== 'stopping';

  function send(delivery: Delivery): void {
    if (!sendable) return;
    onSend();
    setCaret(0);
    void sendDraft(session, draft, images, delivery);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (completion.handle(event) || recall(event)) return event.preventDefault();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    send(busy && (event.altKey || !steers) ? 'queueMessage' : 'send');
  }

  return (
    <div className="composer">
      {suggesting && <Suggestions {...completion} />}
      {images.length > 0 && <AttachedImages sessionId={id} images={images} />}
      <textarea
        ref={field}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={suggesting ? 'suggestions' : undefined}
        aria-activedescendant={suggesting ? `suggestion-${completion.active}` : undefined}
        rows={1}
        placeholder={placeholderFor(session, agentName, steers)}
        value={draft}
        onChange={({ target }) => {
          editDraft(id, () => target.value);
          setCaret(target.selectionStart);
        }}
        onClick={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyUp={({ key }) => {
          if (/^(ArrowLeft|ArrowRight|Home|End)$/.test(key)) setCaret(0);
        }}
        onPaste={({ clipboardData }) => {
          if (clipboardData.files.length > 0 && !clipboardData.getData('text/plain'))
            void attachImages(session, [...clipboardData.files]);
        }}
        onBlur={() => {
          saveDrafts();
          setCaret(0);
        }}
        onKeyDown={onKeyDown}
      />
      {tooLong && (
        <small className="error-text" role="alert">
          A message holds at most {MAX_PROMPT_CHARS.toLocaleString('en-US')} characters. Save the text to a file and
          name that.
        </small>
      )}
      <div className="composer-bar">
        <SessionControls
          sessionId={id}
          agentId={session.agentId}
          state={state}
          mode={session.mode}
          sandbox={session.sandbox}
          sandboxNext={session.sandboxNext}
          model={session.model}
          activeModel={session.activeModel}
          effort={session.effort}
          planning={session.planning}
          {...session.context}
        />
        <small className="grow truncate activity" title={session.activity}>
          {session.activity}
        </small>
        {busy && (
          <Button icon={Pause} aria-label="Interrupt" onClick={() => fireAndForget('interrupt', id)}>
            <span className="roomy-only">Interrupt</span>
          </Button>
        )}
        {busy && (
          <Button
            variant={steers ? 'plain' : 'primary'}
            icon={ListEnd}
            aria-label="Queue"
            title="Queue for after this turn"
            disabled={!sendable}
            onClick={() => send('queueMessage')}
          />
        )}
        {(!busy || steers) && (
          <Button
            variant="primary"
            icon={ArrowUp}
            aria-label="Send"
            disabled={!sendable}
            onClick={() => send('send')}
          />
        )}
      </div>
    </div>
  );
}
