import { Pencil, SquareArrowOutUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/request.ts';
import type { Session } from '../../shared/session.ts';
import { firstLine } from '../../shared/text.ts';
import { ActionView } from '../action/ActionView.tsx';
import { PLACE_NAMES } from '../sandbox/labels.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { MOD } from '../ui/format.ts';
import { AllowButtons } from './AllowButtons.tsx';
import type { AnswerProps } from './answer-props.ts';
import { Assessment } from './Assessment.tsx';
import { editAnswerDraft } from './attention.ts';
import { DenyControls } from './DenyControls.tsx';
import { ReviewSummary } from './ReviewSummary.tsx';
import { useRuleDraft } from './rule-draft.ts';
import { RuleEditor } from './RuleEditor.tsx';
import { ShortcutButton } from './ShortcutButton.tsx';

function OutsideWarning({ why }: { why: string }): ReactNode {
  return (
    <div className="note warning outside-warning">
      <SquareArrowOutUpRight aria-hidden />
      <div className="note-text">
        <strong>{PLACE_NAMES.outside}</strong>
        <p>
          <EscapedText text={why} />
        </p>
        <p className="muted">It would run with your rights: your files, your keys and your network.</p>
      </div>
    </div>
  );
}

function AgentWords({ request: { said, call } }: { request: ApprovalRequest }): ReactNode {
  const lines = [said, call.description && firstLine(call.description, 300)].filter((line) => !!line);
  if (lines.length === 0) return null;
  return (
    <blockquote className="agent-words" aria-label="What the agent said">
      {[...new Set(lines)].map((line = '') => (
        <p key={line} title={line}>
          <EscapedText text={line} />
        </p>
      ))}
    </blockquote>
  );
}

export function Approval({
  request,
  session,
  armed,
  answer,
}: AnswerProps & { request: ApprovalRequest; session: Session }): ReactNode {
  const { id, call, risk, grantable, review, afterTheFact, outside } = request;
  const draft = useRuleDraft(request);
  const { repoPath } = session;
  return (
    <>
      {outside && <OutsideWarning why={outside} />}
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        <AgentWords request={request} />
        <ActionView
          action={call.action}
          folder={session.folder}
          marks={risk.reasons.flatMap((reason) => reason.span ?? [])}
        />
        {review && <ReviewSummary review={review} />}
      </div>
      <Assessment request={request} session={session} rules={draft.rules} armed={armed} />
      <footer className="approval-footer">
        {grantable && draft.editing && <RuleEditor request={request} repoPath={repoPath} draft={draft} />}
        <AllowButtons request={request} repoPath={repoPath} draft={draft} armed={armed} answer={answer} />
        <DenyControls
          requestId={id}
          denyLabel="Deny"
          reasonPrompt={afterTheFact ? undefined : 'Why not, or what to do instead (optional)'}
          armed={armed}
          answer={answer}
        />
        {grantable && (
          <ShortcutButton
            variant="quiet"
            icon={Pencil}
            keys={`${MOD} E`}
            shortcut="e"
            aria-expanded={draft.editing}
            onClick={({ currentTarget }) => {
              // The editor may hold the focus, and the shortcuts need it to stay in the dialog.
              if (draft.editing) currentTarget.focus();
              editAnswerDraft(id, { editingRules: !draft.editing });
            }}
          >
            Edit rule
          </ShortcutButton>
        )}
      </footer>
    </>
  );
}
