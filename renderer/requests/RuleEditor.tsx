import type { ReactNode } from 'react';
import type { Action } from '../../shared/action.ts';
import type { ApprovalRequest } from '../../shared/request.ts';
import { faultOfRule, runsTests } from '../../shared/rules.ts';
import { Select } from '../ui/Select.tsx';
import { editAnswerDraft, useAttention } from './attention.ts';
import { reachesRegistry } from './registries.ts';

export interface RuleDraft {
  text: string;
  rules: string[];
  everywhere: boolean;
  fault?: string;
}

export function useRuleDraft({ id, call, proposals = [] }: ApprovalRequest): RuleDraft {
  const draft = useAttention(({ drafts }) => drafts[id]);
  const text = draft?.rules ?? proposals.join('\n');
  const rules = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const everywhere = draft?.everywhere ?? reachesRegistry(call.action);
  return { text, rules, everywhere, fault: rules.map(faultOfRule).find(Boolean) };
}

function remarkOn({ rules, everywhere }: RuleDraft, action: Action): string {
  if (rules.length === 0) return 'Without a rule, Allow for session covers this exact call.';
  if (rules.some(runsTests)) return 'Tests are code: this also runs whatever the agent writes into them.';
  if (everywhere && reachesRegistry(action))
    return 'This is a package registry. After Always allow, no repository asks about it again.';
  const usual = 'Allow for session and Always allow add this rule.';
  return action.kind === 'network' && !everywhere ? `${usual} For a package registry, choose All repositories.` : usual;
}

/** The rules that Allow for session and Always allow would add. */
export function RuleEditor({
  request: { id: requestId, call },
  draft,
  children,
}: {
  request: ApprovalRequest;
  draft: RuleDraft;
  children?: ReactNode;
}): ReactNode {
  const { text, everywhere, fault } = draft;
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
          <small>{remarkOn(draft, call.action)}</small>
        )}
      </div>
      <div className="rule-remarks broad-rules">{children}</div>
    </div>
  );
}
