import { Sparkles } from 'lucide-react';
import { type ReactNode, useCallback, useLayoutEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import type { Problem, Result } from '../../shared/problem.ts';
import type { Drafted } from '../../shared/ship.ts';
import { invoke } from '../state/api.ts';
import { useDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { AsyncButton } from '../ui/AsyncButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';

const useKept = create<Record<string, Partial<Drafted> | undefined>>(() => ({}));

interface KeptText {
  text: Drafted;
  change: (fields: Partial<Drafted>) => void;
  forget: () => void;
}

/**
 * Text that outlasts its dialog, so that it need not be typed again after a hook or the remote has refused.
 * A field shows its suggestion until that field is changed.
 */
export function useKeptText(key: string, suggestion: Drafted = { title: '', body: '' }): KeptText {
  const changed = useKept((all) => all[key]);
  return {
    text: { ...suggestion, ...changed },
    change: (fields) => useKept.setState((all) => ({ [key]: { ...all[key], ...fields } })),
    forget: () => useKept.setState({ [key]: undefined }),
  };
}

interface Props {
  sessionId: string;
  labels: Drafted;
  placeholders: Drafted;
  value: Drafted;
  onChange: (fields: Partial<Drafted>) => void;
  /** Absent while there is nothing to draft from. */
  draft?: () => Promise<Result<Drafted>>;
  /** Shown beside the button that drafts. */
  children?: ReactNode;
}

/** A title and a body, which an agent can draft. */
export function MessageFields({ sessionId, labels, placeholders, value, onChange, draft, children }: Props): ReactNode {
  const [drafter] = useLoaded(
    useCallback(async () => {
      const result = await invoke('drafter', sessionId);
      return { ok: true as const, value: { name: result.ok ? result.value : undefined } };
    }, [sessionId]),
  );
  const [problem, setProblem] = useState<Problem>();
  const [own, setOwn] = useState<Drafted>();
  const [showsDraft, setShowsDraft] = useState(false);
  const titleField = useRef<HTMLInputElement>(null);
  const [beganEmpty] = useState(value.title === '');
  // A suggestion can arrive just as the person begins to type. Selected, it is replaced and not added to.
  useLayoutEffect(() => {
    if (beganEmpty && !own) titleField.current?.setSelectionRange(0, value.title.length);
  }, [beganEmpty, own, value.title]);
  function edit(change: Partial<Drafted>): void {
    setOwn({ ...value, ...change });
    setShowsDraft(false);
    onChange(change);
  }
  async function ask(): Promise<void> {
    const { open } = useDialog.getState();
    const result = await draft?.();
    // The person may have committed meanwhile, and this is no message for the next commit.
    if (useDialog.getState().open !== open) return;
    setProblem(result?.ok ? undefined : result?.problem);
    if (!result?.ok) return;
    setShowsDraft(true);
    onChange(result.value);
  }
  const wasReplaced = showsDraft && own && own.title + own.body !== '';
  return (
    <>
      <input
        ref={titleField}
        className="field"
        aria-label={labels.title}
        placeholder={placeholders.title}
        data-autofocus
        maxLength={256}
        value={value.title}
        onChange={({ target }) => edit({ title: target.value })}
      />
      <textarea
        className="field text message-body"
        aria-label={labels.body}
        placeholder={placeholders.body}
        maxLength={19_000}
        value={value.body}
        onChange={({ target }) => edit({ body: target.value })}
      />
      <div className="message-tools">
        {drafter?.name && (
          <AsyncButton icon={Sparkles} disabled={!draft} action={ask}>
            Draft with {drafter.name}
          </AsyncButton>
        )}
        {drafter && !drafter.name && <small>Claude Code or Codex can draft this, once one is signed in.</small>}
        {wasReplaced && (
          <Button variant="quiet" onClick={() => edit(own)}>
            Back to my text
          </Button>
        )}
        <span className="grow" />
        {children}
      </div>
      {problem && (
        <div role="alert">
          <Note level="warning" problem={problem} />
        </div>
      )}
    </>
  );
}
