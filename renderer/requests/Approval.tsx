import { Plus, SquareArrowOutUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { isHazard } from '../../shared/action.ts';
import type { ApprovalRequest } from '../../shared/request.ts';
import { ALL_EDITS, ROUTINE } from '../../shared/rules.ts';
import type { Session } from '../../shared/session.ts';
import { firstLine } from '../../shared/text.ts';
import { ActionView } from '../action/ActionView.tsx';
import { isContained } from '../sandbox/containment.ts';
import { PLACE_NAMES } from '../sandbox/labels.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { MOD } from '../ui/format.ts';
import { AnswerFooter, type AnswerProps } from './AnswerFooter.tsx';
import { reachesRegistry } from './registries.ts';
import { ReviewSummary } from './ReviewSummary.tsx';
import { RiskBadge } from './RiskBadge.tsx';
import { RuleEditor, useRuleDraft } from './RuleEditor.tsx';
import { SandboxOffer } from './SandboxOffer.tsx';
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

export function Approval({
  request,
  session,
  armed,
  answer,
}: AnswerProps & { request: ApprovalRequest; session: Session }): ReactNode {
  const { call, risk, why, grantable, review, afterTheFact, outside } = request;
  const { action } = call;
  const cautious = isHazard(risk.level) || review !== undefined;
  const registry = grantable && reachesRegistry(action);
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
      {outside && <OutsideWarning why={outside} />}
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        {call.description && (
          <p className="agent-description">
            <span>In its own words:</span> <EscapedText text={firstLine(call.description, 300)} />
          </p>
        )}
        <ActionView
          action={action}
          folder={session.folder}
          marks={risk.reasons.flatMap((reason) => reason.span ?? [])}
        />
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
            {action.kind === 'shell' && !outside && isContained(session) && ' It would run in the sandbox.'}
            {action.kind === 'network' &&
              ' Allow once lasts for this command, which can send there whatever it can read.'}
          </p>
        </div>
      </div>
      {request.sandboxWouldSpare && <SandboxOffer session={session} armed={armed} />}
      {grantable && (
        <RuleEditor request={request} draft={draft}>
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
              variant={registry && !cautious ? 'primary' : 'plain'}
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
          variant={cautious || registry ? 'plain' : 'primary'}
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
