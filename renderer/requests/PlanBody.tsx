import './plan.css';
import { Eye, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EDITED_PLAN } from '../../shared/conversation.ts';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { Button } from '../ui/Button.tsx';
import { MOD } from '../ui/format.ts';
import { LongMarkdown } from '../ui/LongMarkdown.tsx';
import type { AnswerProps } from './answer-props.ts';
import { editAnswerDraft, useAttention } from './attention.ts';
import { DenyControls } from './DenyControls.tsx';
import { ShortcutButton } from './ShortcutButton.tsx';

export function PlanBody({ id, plan, armed, answer }: AnswerProps & { id: string; plan: string }): ReactNode {
  const values = useAttention(({ drafts }) => drafts[id]?.values) ?? {};
  const text = String(values[EDITED_PLAN] ?? plan);
  const [editing, setEditing] = useState(false);
  const edited = text.trim() !== plan.trim();
  // An emptied plan would be taken for the agent's own.
  const acceptable = !edited || text.trim() !== '';
  function accept(): void {
    if (acceptable) answer({ kind: 'reply', values });
  }
  return (
    <>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The question">
        {editing ? (
          <textarea
            className="field text plan-editor"
            aria-label="Plan"
            autoFocus
            maxLength={MAX_PROMPT_CHARS}
            value={text}
            onChange={({ target }) => editAnswerDraft(id, { values: { [EDITED_PLAN]: target.value } })}
          />
        ) : (
          <LongMarkdown text={edited ? text : plan || 'The agent wrote no plan, and asks to leave plan mode.'} />
        )}
      </div>
      <footer>
        <DenyControls
          requestId={id}
          denyLabel="Deny"
          reasonPrompt="What should change (optional)"
          armed={armed}
          answer={answer}
        />
        <Button icon={editing ? Eye : Pencil} onClick={() => setEditing(!editing)}>
          {editing ? 'Preview' : 'Edit'}
        </Button>
        <ShortcutButton
          variant="primary"
          keys={`${MOD} ↵`}
          shortcut="enter"
          aria-disabled={!armed || !acceptable}
          onClick={accept}
        >
          {edited ? 'Approve edited plan' : 'Approve plan'}
        </ShortcutButton>
      </footer>
    </>
  );
}
