import { type ReactNode, useState } from 'react';
import { faultOfListedRule, type RuleList, type RuleRef } from '../../shared/rules.ts';
import { invokeWithToast } from '../state/api.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { PastEffect } from './PastEffect.tsx';
import { useRepoOptions } from './scope.ts';

export function NewRule(): ReactNode {
  const [text, setText] = useState('');
  const [list, setList] = useState<RuleList>('allow');
  const [path, setPath] = useState('');
  const [fault, setFault] = useState<string>();
  const repos = useRepoOptions();
  const rule: RuleRef = { text: text.trim(), list, scope: path ? { kind: 'repo', path } : { kind: 'all' } };
  async function add(): Promise<void> {
    const found = faultOfListedRule(rule);
    setFault(found);
    if (found) return;
    const result = await invokeWithToast('addRules', [rule]);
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
        onChange={({ target }) => {
          setText(target.value);
          setFault(undefined);
        }}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) void add();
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
      {rule.text && !faultOfListedRule(rule) && <PastEffect rules={[rule]} unfolded />}
    </div>
  );
}
