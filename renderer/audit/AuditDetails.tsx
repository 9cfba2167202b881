import { X } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { type AuditRow, subjectInFull } from '../../shared/audit.ts';
import { ActionView, CodePanel } from '../action/ActionView.tsx';
import { RiskBadge } from '../requests/RiskBadge.tsx';
import { titleOf } from '../session/StateMark.tsx';
import { call } from '../state/api.ts';
import { go, useAgentName, useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { decisionInFull } from '../transcript/decision-words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Visible } from '../ui/Visible.tsx';

export function AuditDetails({ row, close }: { row: AuditRow; close: () => void }): ReactNode {
  const [entry] = useLoaded(useCallback(() => call('auditEntry', row.id), [row.id]));
  const session = useApp((app) => app.sessions.get(row.sessionId ?? ''));
  const subject = entry?.subject;
  return (
    <Dialog label="Audit entry" kind="request" className="request-dialog" onDismiss={close}>
      <header>
        <div className="grow">
          <h2>{row.decision ? decisionInFull(row.decision) : 'Waiting for you'}</h2>
          <p className="facts">
            <span>{new Date(row.at).toLocaleString()}</span>
            <span>{useAgentName(row.agentId)}</span>
            <span>{row.repoPath}</span>
            {row.sessionId && <span>{session ? titleOf(session) : 'A deleted session'}</span>}
          </p>
        </div>
        {row.risk && <RiskBadge level={row.risk} />}
        {session && <Button onClick={() => go({ kind: 'session', id: session.id })}>Show session</Button>}
        <Button look="quiet" icon={X} aria-label="Close" onClick={close} />
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        {subject?.kind === 'call' ? (
          <ActionView action={subject.action} folder={row.repoPath} />
        ) : (
          subject && <CodePanel code={subjectInFull(subject)} />
        )}
        {row.decision?.reason && (
          <p className="message">
            <Visible text={row.decision.reason} />
          </p>
        )}
      </div>
    </Dialog>
  );
}
