import './rules.css';
import { Download } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { keyOfRule } from '../../shared/rules.ts';
import { invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { Rows } from '../ui/Rows.tsx';
import { ImportDialog } from './ImportDialog.tsx';
import { NewRule } from './NewRule.tsx';
import { RuleRow } from './RuleRow.tsx';
import { RuleTester } from './RuleTester.tsx';
import { SessionGrants } from './SessionGrants.tsx';
import { Suggestions } from './Suggestions.tsx';

export function RulesPage(): ReactNode {
  const settings = useApp((app) => app.settings);
  const [listed, reload] = useLoaded(useCallback(() => settings && invokeWithToast('listRules'), [settings]));
  const rules = listed?.filter(({ scope }) => scope.kind !== 'session');
  const grants = listed?.filter(({ scope }) => scope.kind === 'session') ?? [];
  const [importing, setImporting] = useState(false);
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <h1>Rules</h1>
          <p className="meta">Deny wins over Ask, and Ask over Allow. A rule means the same for every agent.</p>
        </div>
        <Button icon={Download} onClick={() => setImporting(true)}>
          Import from Claude Code…
        </Button>
      </header>
      <div className="page">
        <div className="page-column wide">
          <Suggestions />
          <RuleTester />
          <section>
            <h2>Your rules</h2>
            <div className="card">
              <NewRule />
              {rules?.length === 0 && (
                <p className="card-row muted">None yet. Add one above, or choose Always allow when an agent asks.</p>
              )}
              <Rows rows={rules ?? []} label="Rules">
                {(rule) => <RuleRow key={keyOfRule(rule)} rule={rule} onRevoked={reload} />}
              </Rows>
            </div>
            <p className="rule-forms">
              With the sandbox on, <code>Network(api.example.com)</code> or <code>Network(localhost:5432)</code> covers
              a connection, and <code>Outside(make deploy *)</code> lets a command leave. <code>Read</code> and{' '}
              <code>Edit</code> deny rules then hold against scripts too.
            </p>
          </section>
          <SessionGrants grants={grants} onRevoked={reload} />
        </div>
      </div>
      {importing && <ImportDialog close={() => setImporting(false)} />}
    </>
  );
}
