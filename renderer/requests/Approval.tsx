import type { ReactNode } from 'react';
import { isHazard } from '../../shared/action.ts';
import type { ApprovalRequest } from '../../shared/request.ts';
import { firstLine } from '../../shared/text.ts';
import { ActionView } from '../action/ActionView.tsx';
import { Button } from '../ui/Button.tsx';
import { MOD } from '../ui/format.ts';
import { Visible } from '../ui/Visible.tsx';
import { AnswerFooter, type Answering } from './AnswerFooter.tsx';
import { ReviewSummary } from './ReviewSummary.tsx';
import { RiskBadge } from './RiskBadge.tsx';

export function Approval({
  request,
  folder,
  armed,
  answer,
}: Answering & { request: ApprovalRequest; folder: string }): ReactNode {
  const { call, risk, why, grantable, review, afterTheFact } = request;
  return (
    <>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        {call.description && (
          <p className="claim">
            <span>In its own words:</span> <Visible text={firstLine(call.description, 300)} />
          </p>
        )}
        <ActionView action={call.action} folder={folder} marks={risk.reasons.flatMap((reason) => reason.span ?? [])} />
        {review && <ReviewSummary review={review} />}
      </div>
      <div className="assessment">
        {(!review?.risk || risk.reasons.length > 0) && <RiskBadge level={risk.level} />}
        <div>
          {risk.reasons.map(({ text }, index) => (
            <p key={index}>
              <Visible text={text} />
            </p>
          ))}
          <p className="why">
            <Visible text={why} />
          </p>
        </div>
      </div>
      <AnswerFooter
        requestId={request.id}
        refusal="Deny"
        reasonPrompt={afterTheFact ? undefined : 'Why not, or what to do instead (optional)'}
        armed={armed}
        answer={answer}
      >
        {grantable && (
          <Button
            keys={`${MOD} ⇧ ↵`}
            data-shortcut="shift+enter"
            title="Allows this exact action for the rest of the session"
            aria-disabled={!armed}
            onClick={() => answer({ kind: 'allow', scope: 'session' })}
          >
            Allow for session
          </Button>
        )}
        <Button
          look={isHazard(risk.level) || review ? 'plain' : 'primary'}
          keys={`${MOD} ↵`}
          data-shortcut="enter"
          aria-disabled={!armed}
          onClick={() => answer({ kind: 'allow', scope: 'once' })}
        >
          Allow once
        </Button>
      </AnswerFooter>
    </>
  );
}
