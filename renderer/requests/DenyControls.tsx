import type { ReactNode } from 'react';
import { MOD } from '../ui/format.ts';
import type { AnswerProps } from './answer-props.ts';
import { editAnswerDraft, useAttention } from './attention.ts';
import { ShortcutButton } from './ShortcutButton.tsx';

interface Props extends AnswerProps {
  requestId: string;
  denyLabel: string;
  /** The placeholder of the reason field. Without it there is no such field. */
  reasonPrompt?: string;
}

export function DenyControls({ requestId, denyLabel, reasonPrompt, armed, answer }: Props): ReactNode {
  const reason = useAttention(({ drafts }) => drafts[requestId]?.reason) ?? '';
  const deny = (): void => answer({ kind: 'deny', reason });
  return (
    <>
      <ShortcutButton variant="danger" keys={`${MOD} D`} shortcut="d" aria-disabled={!armed} onClick={deny}>
        {denyLabel}
      </ShortcutButton>
      {reasonPrompt ? (
        <input
          className="field reason"
          aria-label="Reason"
          placeholder={reasonPrompt}
          value={reason}
          onChange={({ target }) => editAnswerDraft(requestId, { reason: target.value })}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.nativeEvent.isComposing || reason.trim() === '') return;
            // In this field even Ctrl+Enter denies, because someone who has typed a reason does not mean to allow.
            event.stopPropagation();
            deny();
          }}
        />
      ) : (
        <span className="grow" />
      )}
    </>
  );
}
