import type { ReactNode } from 'react';
import { keyOfRule, type ListedRule } from '../../shared/rules.ts';
import { titleOf } from '../session/labels.ts';
import { invokeWithToast } from '../state/api.ts';
import { repoName, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { formatWhen } from '../ui/format.ts';
import { Rows } from '../ui/Rows.tsx';
import { RuleRow } from './RuleRow.tsx';

interface Props {
  grants: ListedRule[];
  onRevoked: () => void;
}

function GrantsOfSession({ sessionId, grants, onRevoked }: Props & { sessionId: string }): ReactNode {
  const session = useApp((app) => app.sessions.get(sessionId));
  const title = session ? titleOf(session) : 'A deleted session';
  const revokeAll = (): Promise<unknown> => Promise.all(grants.map((rule) => invokeWithToast('revokeRule', rule)));
  return (
    <section className="card session-grants" aria-label={`Allowed for ${title}`}>
      <div className="card-row">
        <strong className="truncate">
          <EscapedText text={title} />
        </strong>
        <small className="grow truncate">
          {session && `${repoName(session.repoPath)} · ${formatWhen(session.createdAt)}`}
        </small>
        <Button variant="quiet" onClick={() => void revokeAll().then(onRevoked)}>
          Revoke all
        </Button>
      </div>
      <Rows rows={grants} label="Rules of the session">
        {(rule) => <RuleRow key={keyOfRule(rule)} rule={rule} onRevoked={onRevoked} />}
      </Rows>
    </section>
  );
}

/** What Allow for session has granted, newest session first. */
export function SessionGrants({ grants, onRevoked }: Props): ReactNode {
  if (grants.length === 0) return null;
  const startOf = (id: string): number => useApp.getState().sessions.get(id)?.createdAt ?? 0;
  const bySession = Map.groupBy(grants, ({ scope }) => (scope.kind === 'session' ? scope.sessionId : ''));
  return (
    <section>
      <h2>Allowed for one session</h2>
      {[...bySession]
        .sort(([a], [b]) => startOf(b) - startOf(a))
        .map(([id, ofSession]) => (
          <GrantsOfSession key={id} sessionId={id} grants={ofSession} onRevoked={onRevoked} />
        ))}
    </section>
  );
}
