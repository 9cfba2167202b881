import type { ReactNode } from 'react';
import type { Answer } from '../../shared/request.ts';
import { MOD } from '../ui/format.ts';
import { editAnswerDraft, useAttention } from './attention.ts';
import { ShortcutButton } from './ShortcutButton.tsx';

export interface AnswerProps {
  /** False while input is ignored. */
  armed: boolean;
  answer: (answer: Answer) => void;
}

interface Props extends AnswerProps {
  requestId: string;
  denyLabel: string;
  /** The placeholder of the reason field. Without it there is no such field. */
  reasonPrompt?: string;
  /** The buttons that allow or answer. */
  children: ReactNode;
}

export function AnswerFooter({ requestId, denyLabel, reasonPrompt, armed, answer, children }: Props): ReactNode {
  const reason = useAttention(({ drafts }) => drafts[requestId]?.reason) ?? '';
  const deny = (): void => answer({ kind: 'deny', reason });
  return (
    <footer>
      {reasonPrompt && (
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
      )}
      <ShortcutButton variant="danger" keys={`${MOD} D`} shortcut="d" aria-disabled={!armed} onClick={deny}>
        {denyLabel}
      </ShortcutButton>
      <span className="grow" />
      {children}
    </footer>
  );
}
