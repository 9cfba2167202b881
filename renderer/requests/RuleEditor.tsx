import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/request.ts';
import { ALL_EDITS, ROUTINE } from '../../shared/rules.ts';
import { PastEffect } from '../rules/PastEffect.tsx';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { editAnswerDraft } from './attention.ts';
import type { RuleDraft } from './rule-draft.ts';

/** The proposed rules, and the wider ones that would cover the call too. */
function presetsOf({ proposals = [], routine }: ApprovalRequest): [label: string, text: string][] {
  const proposed = proposals.join('\n');
  const wider: [string, string][] = [];
  if (proposals.some((rule) => rule.startsWith('Edit('))) wider.push(['All edits', ALL_EDITS]);
  if (routine) wider.push(['Routine work', ROUTINE]);
  const others = wider.filter(([, text]) => text !== proposed);
  return others.length > 0 ? [['As proposed', proposed], ...others] : [];
}

interface Props {
  request: ApprovalRequest;
  repoPath: string;
  draft: RuleDraft;
}

export function RuleEditor({ request, repoPath, draft: { text, rules, everywhere, fault } }: Props): ReactNode {
  const scope = everywhere ? ({ kind: 'all' } as const) : ({ kind: 'repo', path: repoPath } as const);
  return (
    <div className="rule-editor">
      <textarea
        className="field"
        aria-label="Rule"
        aria-invalid={fault !== undefined}
        autoFocus
        rows={1}
        spellCheck={false}
        placeholder="A rule, such as Bash(npm test *)"
        value={text}
        onChange={({ target }) => editAnswerDraft(request.id, { rules: target.value })}
      />
      <Select
        label="Where Always allow holds"
        value={everywhere ? 'all' : 'repo'}
        options={[
          ['repo', 'This repository'],
          ['all', 'All repositories'],
        ]}
        onChange={(where) => editAnswerDraft(request.id, { everywhere: where === 'all' })}
      />
      <div className="rule-remarks">
        {presetsOf(request).map(([label, preset]) => (
          <Button
            key={label}
            aria-pressed={text === preset}
            onClick={() => editAnswerDraft(request.id, { rules: preset })}
          >
            {label}
          </Button>
        ))}
        {fault ? (
          <small className="error-text" role="alert">
            {fault}
          </small>
        ) : (
          rules.length > 0 && <PastEffect rules={rules.map((rule) => ({ text: rule, list: 'allow', scope }))} />
        )}
      </div>
    </div>
  );
}
