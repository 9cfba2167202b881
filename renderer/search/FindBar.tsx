import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef } from 'react';
import { MAX_TERM_CHARS } from '../../shared/limits.ts';
import { MOST_MATCHES } from '../../shared/search.ts';
import { focusComposer } from '../composer/focus.ts';
import { invokeWithToast } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { closeFindBar, useFind } from './find.ts';

const DEBOUNCE_MS = 150;

function close(): void {
  closeFindBar();
  focusComposer();
}

function Bar({ sessionId }: { sessionId: string }): ReactNode {
  const { term, target, focusRequests } = useFind();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), [focusRequests]);
  useEffect(
    () => () => {
      if (useFind.getState().sessionId === sessionId) closeFindBar();
    },
    [sessionId],
  );
  const [found] = useLoaded(
    useCallback(() => (term ? invokeWithToast('findInSession', { sessionId, term }) : undefined), [sessionId, term]),
    DEBOUNCE_MS,
  );
  useEffect(() => {
    const seq = found?.at(-1);
    if (seq !== undefined && !useFind.getState().target) useFind.setState({ target: { seq } });
  }, [found]);

  const place = found?.indexOf(target?.seq ?? -1) ?? -1;
  function step(by: number): void {
    const seq = found?.at((place + by) % found.length);
    if (seq !== undefined) useFind.setState({ target: { seq } });
  }
  const total = found?.length === MOST_MATCHES ? `the newest ${MOST_MATCHES}` : found?.length;
  return (
    <search
      className="find-bar"
      onKeyDown={({ key }) => {
        if (key === 'Escape') close();
      }}
    >
      <input
        ref={field}
        className="field grow"
        aria-label="Find in this transcript"
        placeholder="Find in this transcript"
        maxLength={MAX_TERM_CHARS}
        value={term}
        onChange={(event) => useFind.setState({ term: event.target.value, target: undefined })}
        onKeyDown={({ key, shiftKey, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) step(shiftKey ? 1 : -1);
        }}
      />
      <small aria-live="polite">
        {found && (found.length === 0 ? 'No match' : place >= 0 && `${place + 1} of ${total}`)}
      </small>
      <Button variant="quiet" icon={ChevronUp} aria-label="Earlier match" onClick={() => step(-1)} />
      <Button variant="quiet" icon={ChevronDown} aria-label="Later match" onClick={() => step(1)} />
      <Button variant="quiet" icon={X} aria-label="Stop finding" onClick={close} />
    </search>
  );
}

export function FindBar({ sessionId }: { sessionId: string }): ReactNode {
  return useFind((finding) => finding.sessionId === sessionId) && <Bar sessionId={sessionId} />;
}
