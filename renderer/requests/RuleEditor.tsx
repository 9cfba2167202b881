import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/request.ts';
import { faultOfRule, runsTests } from '../../shared/rules.ts';
import { Select } from '../ui/Select.tsx';
import { editAnswerDraft, useAttention } from './attention.ts';

export interface RuleDraft {
  text: string;
  rules: string[];
  everywhere: boolean;
  fault?: string;
}

export function useRuleDraft({ id, proposals = [] }: ApprovalRequest): RuleDraft {
  const draft = useAttention(({ drafts }) => drafts[id]);
  const text = draft?.rules ?? proposals.join('\n');
  const rules = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return { text, rules, everywhere: draft?.everywhere ?? false, fault: rules.map(faultOfRule).find(Boolean) };
}

/** The rules that Allow for session and Always allow would add. */
export function RuleEditor({
  requestId,
  draft,
  children,
}: {
  requestId: string;
  draft: RuleDraft;
  children?: ReactNode;
}): ReactNode {
  const { text, rules, everywhere, fault } = draft;
  const remark =
    rules.length === 0
      ? 'Without a rule, Allow for session covers this exact call.'
      : rules.some(runsTests) && 'Tests are code: this also runs whatever the agent writes into them.';
  return (
    <div className="rule-editor">
      <textarea
        className="field"
        aria-label="Rule"
        aria-invalid={fault !== undefined}
        rows={1}
        spellCheck={false}
        placeholder="A rule, such as Bash(npm test *)"
        value={text}
        onChange={({ target }) => editAnswerDraft(requestId, { rules: target.value })}
      />
      <Select
        label="Where Always allow holds"
        value={everywhere ? 'all' : 'repo'}
        options={[
          ['repo', 'This repository'],
          ['all', 'All repositories'],
        ]}
        onChange={(where) => editAnswerDraft(requestId, { everywhere: where === 'all' })}
      />
      <div className="rule-remarks">
        {fault ? (
          <small className="error-text" role="alert">
            {fault}
          </small>
        ) : (
          <small>{remark || 'Allow for session and Always allow add this rule.'}</small>
        )}
      </div>
      <div className="rule-remarks broad-rules">{children}</div>
    </div>
  );
}
