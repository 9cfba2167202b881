import './composer.css';
import { ArrowUp, Pause, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Image } from '../../shared/inputs.ts';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { isBusy, isLive, type Session } from '../../shared/session.ts';
import { fireAndForget } from '../state/api.ts';
import { useAgentName } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { editDraft, saveDrafts, useDrafts } from './drafts.ts';
import { registerComposer } from './focus.ts';
import { attachImages, editImages, useImages } from './images.ts';
import { sendDraft } from './send.ts';
import { SessionControls } from './SessionControls.tsx';
import { type Completion, useCompletion } from './useCompletion.ts';
import { usePromptHistory } from './usePromptHistory.ts';

function placeholderFor(state: Session['state'], agentName: string): string {
  if (!isLive(state)) return 'Send a message to resume this session';
  return isBusy(state) ? 'Add to what it is doing' : `Tell ${agentName} what to do. @ for files, / for commands`;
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

  function send(): void {
    if (!sendable) return;
    onSend();
    setCaret(0);
    void sendDraft(session, draft, images);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (completion.handle(event) || recall(event)) return event.preventDefault();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    send();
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
        placeholder={placeholderFor(state, agentName)}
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
          {...session.context}
        />
        <small className="grow truncate activity" title={session.activity}>
          {session.activity}
        </small>
        {isBusy(state) && (
          <Button icon={Pause} aria-label="Interrupt" onClick={() => fireAndForget('interrupt', id)}>
            <span className="wide-only">Interrupt</span>
          </Button>
        )}
        <Button variant="primary" icon={ArrowUp} aria-label="Send" disabled={!sendable} onClick={send} />
      </div>
    </div>
  );
}
