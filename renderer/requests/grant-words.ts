import type { ApprovalRequest } from '../../shared/request.ts';
import { ruleInWords } from '../../shared/rule-words.ts';
import type { RuleDraft } from './rule-draft.ts';

export type GrantWords = Record<'once' | 'session' | 'always', string>;

function onceInWords({ call: { action }, afterTheFact }: ApprovalRequest): string {
  if (afterTheFact) return 'the agent tries this call again';
  if (action.kind === 'network') return 'while this command runs, which can send there whatever it can read';
  if (action.kind === 'shell') return 'only this command';
  return action.kind === 'write' ? 'only this edit' : 'only this call';
}

/** What each way to allow would grant. */
export function grantWords(
  request: ApprovalRequest,
  { rules, everywhere, fault }: Pick<RuleDraft, 'rules' | 'everywhere' | 'fault'>,
  repoName: string,
): GrantWords {
  const once = onceInWords(request);
  if (fault) return { once, session: 'mend the rule first', always: 'mend the rule first' };
  if (rules.length === 0)
    return { once, session: 'this exact call, for this session', always: 'needs a rule, and none is proposed' };
  const granted = rules.map(ruleInWords).join('; ');
  return {
    once,
    session: `${granted}, for this session`,
    always: `${granted}, ${everywhere ? 'in every repository' : `in ${repoName}`} from now on`,
  };
}
