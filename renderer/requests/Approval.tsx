import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { isHazard } from '../../shared/action.ts';
import type { ApprovalRequest } from '../../shared/request.ts';
import { ALL_EDITS, ROUTINE } from '../../shared/rules.ts';
import { firstLine } from '../../shared/text.ts';
import { ActionView } from '../action/ActionView.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { MOD } from '../ui/format.ts';
import { AnswerFooter, type AnswerProps } from './AnswerFooter.tsx';
import { ReviewSummary } from './ReviewSummary.tsx';
import { RiskBadge } from './RiskBadge.tsx';
import { RuleEditor, useRuleDraft } from './RuleEditor.tsx';
import { ShortcutButton } from './ShortcutButton.tsx';

export function Approval({
  request,
  folder,
  armed,
  answer,
}: AnswerProps & { request: ApprovalRequest; folder: string }): ReactNode {
  const { call, risk, why, grantable, review, afterTheFact } = request;
  const draft = useRuleDraft(request);
  const { rules, everywhere, fault } = draft;
  const editsHere = request.proposals?.some((rule) => rule.startsWith('Edit('));
  const broadRuleButton = (rule: string, key: string, label: string, explanation: string): ReactNode => (
    <ShortcutButton
      variant="quiet"
      className="broad-rule"
      icon={Plus}
      keys={`${MOD} ${key.toUpperCase()}`}
      shortcut={key}
      title={explanation}
      aria-disabled={!armed}
      onClick={() => answer({ kind: 'allow', scope: 'session', rules: [rule] })}
    >
      {label}
    </ShortcutButton>
  );
  return (
    <>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        {call.description && (
          <p className="agent-description">
            <span>In its own words:</span> <EscapedText text={firstLine(call.description, 300)} />
          </p>
        )}
        <ActionView action={call.action} folder={folder} marks={risk.reasons.flatMap((reason) => reason.span ?? [])} />
        {review && <ReviewSummary review={review} />}
      </div>
      <div className="assessment">
        {(!review?.risk || risk.reasons.length > 0) && <RiskBadge level={risk.level} />}
        <div>
          {[...new Set(risk.reasons.map(({ text }) => text))].map((text, index) => (
            <p key={index}>
              <EscapedText text={text} />
            </p>
          ))}
          <p className="why">
            <EscapedText text={why} />
          </p>
        </div>
      </div>
      {grantable && (
        <RuleEditor requestId={request.id} draft={draft}>
          {editsHere &&
            broadRuleButton(
              ALL_EDITS,
              'e',
              'Allow edits in this repository for the session',
              "Leaves out .git, agents' settings and files that define commands.",
            )}
          {request.routine &&
            broadRuleButton(
              ROUTINE,
              'u',
              'Allow routine work for the session',
              'Edits, the usual builds, tests and linters, local git work and documentation. These run code that the agent writes. Hazards still ask.',
            )}
        </RuleEditor>
      )}
      <AnswerFooter
        requestId={request.id}
        denyLabel="Deny"
        reasonPrompt={afterTheFact ? undefined : 'Why not, or what to do instead (optional)'}
        armed={armed}
        answer={answer}
      >
        {grantable && (
          <>
            <ShortcutButton
              keys={`${MOD} ⇧ A`}
              shortcut="shift+a"
              aria-disabled={!armed || !!fault || rules.length === 0}
              onClick={() => answer({ kind: 'allow', scope: 'always', rules, everywhere })}
            >
              Always allow
            </ShortcutButton>
            <ShortcutButton
              keys={`${MOD} ⇧ ↵`}
              shortcut="shift+enter"
              aria-disabled={!armed || !!fault}
              onClick={() => answer({ kind: 'allow', scope: 'session', rules })}
            >
              Allow for session
            </ShortcutButton>
          </>
        )}
        <ShortcutButton
          variant={isHazard(risk.level) || review ? 'plain' : 'primary'}
          keys={`${MOD} ↵`}
          shortcut="enter"
          aria-disabled={!armed}
          onClick={() => answer({ kind: 'allow', scope: 'once' })}
        >
          Allow once
        </ShortcutButton>
      </AnswerFooter>
    </>
  );
}
