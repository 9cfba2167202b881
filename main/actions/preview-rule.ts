import { ProblemError } from '../../shared/problem.ts';
import { type CallOutcome, type ChangedCall, PREVIEW_DAYS, type RulePreview } from '../../shared/rule-advice.ts';
import { faultOfRule, type RuleRef } from '../../shared/rules.ts';
import type { Core } from '../core.ts';
import type { Ruling } from '../gate/policy/judge.ts';
import { realRepoPath } from '../gate/rule-sets.ts';
import { judgeWith, pastCalls } from './past-calls.ts';

const MOST_CALLS = 1000;

function outcomeOf(ruling: Ruling): CallOutcome {
  if (ruling.kind !== 'decided') return 'asks';
  return ruling.outcome === 'allowed' ? 'allowed' : 'denied';
}

/** The past calls that the gate would treat otherwise with this rule. Nothing is saved. */
export async function previewRule(core: Core, rule: RuleRef): Promise<RulePreview> {
  const fault = faultOfRule(rule.text);
  if (fault) throw new ProblemError({ message: fault });
  const repoPath = rule.scope.kind === 'repo' ? realRepoPath(rule.scope.path, core.home) : undefined;
  const calls = await pastCalls(core, { days: PREVIEW_DAYS, most: MOST_CALLS, asked: false, repoPath });
  const without = judgeWith(core, []);
  const withRule = judgeWith(core, [rule]);
  const changed: ChangedCall[] = [];
  for (const call of calls) {
    const after = outcomeOf(await withRule(call));
    // A rule can only move a call to its own list's outcome, or to a question when it might match.
    if (after === (rule.list === 'allow' ? 'denied' : 'allowed')) continue;
    const before = outcomeOf(await without(call));
    const { auditId, summary, count, wasDenied } = call;
    if (before !== after) changed.push({ auditId, summary, count, wasDenied, before, after });
  }
  return {
    examined: calls.reduce((sum, { count }) => sum + count, 0),
    changed: changed.sort((a, b) => Number(b.wasDenied) - Number(a.wasDenied) || b.count - a.count),
  };
}
