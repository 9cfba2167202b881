import './rules.css';
import { Download, X } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { faultOfRule, keyOfRule, type ListedRule, type RuleList } from '../../shared/rules.ts';
import { plural } from '../../shared/text.ts';
import { invokeWithToast } from '../state/api.ts';
import { useApp } from '../state/app.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EscapedText } from '../ui/EscapedText.tsx';
import { Rows } from '../ui/Rows.tsx';
import { Select } from '../ui/Select.tsx';
import { ImportDialog } from './ImportDialog.tsx';
import { RuleTester } from './RuleTester.tsx';
import { LIST_BADGES, scopeName, useRepoOptions } from './scope.ts';

function NewRule(): ReactNode {
  const [text, setText] = useState('');
  const [list, setList] = useState<RuleList>('allow');
  const [path, setPath] = useState('');
  const [fault, setFault] = useState<string>();
  const repos = useRepoOptions();
  async function add(): Promise<void> {
    const found = faultOfRule(text);
    setFault(found);
    if (found) return;
    const result = await invokeWithToast('addRules', [
      { text, list, scope: path ? { kind: 'repo', path } : { kind: 'all' } },
    ]);
    if (result.ok) setText('');
  }
  return (
    <div className="card-row new-rule">
      <Select
        label="What the rule does"
        value={list}
        options={[
          ['allow', 'Allow'],
          ['ask', 'Ask'],
          ['deny', 'Deny'],
        ]}
        onChange={setList}
      />
      <input
        className="field grow code"
        aria-label="New rule"
        aria-invalid={!!fault}
        spellCheck={false}
        placeholder="Bash(npm test *), Edit(src/**), Read(**/.env)"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key }) => {
          if (key === 'Enter') void add();
        }}
      />
      <Select
        label="Where the rule holds"
        value={path}
        options={[['', 'All repositories'], ...repos]}
        onChange={setPath}
      />
      <Button disabled={!text.trim()} onClick={() => void add()}>
        Add
      </Button>
      {fault && (
        <small className="error-text" role="alert">
          {fault}
        </small>
      )}
    </div>
  );
}

function RuleRow({ rule, onRevoked }: { rule: ListedRule; onRevoked: () => void }): ReactNode {
  const text = rule.scope.kind === 'session' ? rule.text.replace(/^exact:\w+ /, 'Exactly: ') : rule.text;
  return (
    <div className="card-row rule" role="group" aria-label={text}>
      <Badge {...LIST_BADGES[rule.list]} />
      <div className="grow">
        <code>
          <EscapedText text={text} />
        </code>
        {rule.fault && (
          <small className="error-text">
            {rule.fault} {rule.list === 'allow' ? 'It allows nothing.' : 'Until it is fixed, every call asks.'}
          </small>
        )}
      </div>
      <small className="truncate">{scopeName(rule.scope)}</small>
      <small className="hits">{plural(rule.hits, 'hit')}</small>
      <Button
        variant="quiet"
        icon={X}
        aria-label={`Revoke ${text}`}
        onClick={() => void invokeWithToast('revokeRule', rule).then(onRevoked)}
      />
    </div>
  );
}

export function RulesPage(): ReactNode {
  const settings = useApp((app) => app.settings);
  const [rules, reload] = useLoaded(useCallback(() => settings && invokeWithToast('listRules'), [settings]));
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
        </div>
      </div>
      {importing && <ImportDialog close={() => setImporting(false)} />}
    </>
  );
}
