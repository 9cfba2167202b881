import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/request.ts';
import { runsTests } from '../../shared/rules.ts';
import type { Session } from '../../shared/session.ts';
import { isContained } from '../sandbox/containment.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { RiskBadge } from './RiskBadge.tsx';
import { SandboxOffer } from './SandboxOffer.tsx';

interface Props {
  request: ApprovalRequest;
  session: Session;
  /** Those that the buttons would add. */
  rules: string[];
  armed: boolean;
}

/** How risky the call is, and why the person is asked. */
export function Assessment({ request, session, rules, armed }: Props): ReactNode {
  const { call, risk, why, review, outside, grantable, sandboxWouldSpare } = request;
  const contained = call.action.kind === 'shell' && !outside && isContained(session);
  return (
    <div className="assessment">
      {(!review?.risk || risk.reasons.length > 0) && <RiskBadge level={risk.level} />}
      <div className="grow">
        {[...new Set(risk.reasons.map(({ text }) => text))].map((text, index) => (
          <p key={index}>
            <EscapedText text={text} />
          </p>
        ))}
        <p className="why">
          <EscapedText text={why} />
          {contained && ' It would run in the sandbox.'}
          {grantable && !contained && rules.some(runsTests) && ' A rule for tests runs whatever is written into them.'}
        </p>
      </div>
      {sandboxWouldSpare && <SandboxOffer session={session} armed={armed} />}
    </div>
  );
}
