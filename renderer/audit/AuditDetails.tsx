import { X } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { subjectInFull } from '../../shared/audit.ts';
import { ActionView, CodePanel } from '../action/ActionView.tsx';
import { RiskBadge } from '../requests/RiskBadge.tsx';
import { PLACE_BADGES } from '../sandbox/labels.ts';
import { titleOf } from '../session/labels.ts';
import { invokeWithToast } from '../state/api.ts';
import { navigate, useAgentName, useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { decisionLabelWithWait } from '../transcript/decision-labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import type { AuditLine } from './fold-checks.ts';

function OneEntry({ row }: { row: AuditLine }): ReactNode {
  const [entry] = useLoaded(useCallback(() => invokeWithToast('auditEntry', row.id), [row.id]));
  const subject = entry?.subject;
  return (
    <>
      {subject?.kind === 'call' ? (
        <ActionView action={subject.action} folder={row.repoPath} />
      ) : (
        subject && <CodePanel code={subjectInFull(subject)} />
      )}
      {row.decision?.reason && (
        <p className="message">
          <EscapedText text={row.decision.reason} />
        </p>
      )}
    </>
  );
}

export function AuditDetails({ row, close }: { row: AuditLine; close: () => void }): ReactNode {
  const session = useApp((app) => app.sessions.get(row.sessionId ?? ''));
  return (
    <Dialog label="Audit entry" kind="request" className="request-dialog" onDismiss={close}>
      <header>
        <div className="grow">
          <h2>{row.decision ? decisionLabelWithWait(row.decision) : 'Waiting for you'}</h2>
          <p className="meta">
            <span>{new Date(row.at).toLocaleString()}</span>
            <span>{useAgentName(row.agentId)}</span>
            <span>{row.repoPath}</span>
            {row.sessionId && <span>{session ? titleOf(session) : 'A deleted session'}</span>}
          </p>
        </div>
        {row.decision?.place && row.decision.by !== 'sandbox' && <Badge {...PLACE_BADGES[row.decision.place]} />}
        {row.risk && <RiskBadge level={row.risk} />}
        {session && <Button onClick={() => navigate({ kind: 'session', id: session.id })}>Show session</Button>}
        <Button variant="quiet" icon={X} aria-label="Close" onClick={close} />
      </header>
      <div className="dialog-body" tabIndex={0} role="group" aria-label="The action">
        {row.checks ? (
          <CodePanel code={row.checks.map(({ summary, decision }) => `${summary}. ${decision?.reason}`).join('\n')} />
        ) : (
          <OneEntry row={row} />
        )}
      </div>
    </Dialog>
  );
}
