import type { ApprovalRequest } from '../../shared/request.ts';
import { faultOfRule } from '../../shared/rules.ts';
import { useAttention } from './attention.ts';
import { reachesRegistry } from './registries.ts';

/** The rules that Allow for session and Always allow would add. */
export interface RuleDraft {
  text: string;
  rules: string[];
  everywhere: boolean;
  editing: boolean;
  fault?: string;
}

export function useRuleDraft({ id, call, proposals = [] }: ApprovalRequest): RuleDraft {
  const draft = useAttention(({ drafts }) => drafts[id]);
  const text = draft?.rules ?? proposals.join('\n');
  const rules = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return {
    text,
    rules,
    everywhere: draft?.everywhere ?? reachesRegistry(call.action),
    editing: draft?.editingRules ?? false,
    fault: rules.map(faultOfRule).find(Boolean),
  };
}
