import type { ReactNode } from 'react';
import type { ToolItem } from '../../shared/transcript.ts';
import { describeCall } from '../action/describe.ts';
import { EscapedText } from '../ui/EscapedText.tsx';
import { decisionLabelWithWait } from './decision-labels.ts';

/** A connection from inside the sandbox. It belongs to the command above, and has nothing to unfold. */
export function ConnectionRow({ item, children }: { item: ToolItem; children: ReactNode }): ReactNode {
  const { call, status, decision } = item;
  const { icon: Icon, verb, subject } = describeCall(call, '');
  const undecided = status === 'waiting' ? 'Waiting for you' : status === 'running' ? '' : 'Cancelled';
  return (
    <div className={`connection ${status}`}>
      <div className="connection-row">
        <Icon aria-hidden />
        {verb}
        <code className="tool-subject">
          <EscapedText text={subject} />
        </code>
        <span className="tool-decision truncate" title={decision?.reason}>
          {decision ? decisionLabelWithWait(decision) : undecided}
        </span>
      </div>
      {decision?.outcome === 'denied' && decision.reason && <p className="tool-reason">{decision.reason}</p>}
      {children}
    </div>
  );
}
