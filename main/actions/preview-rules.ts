import { ProblemError } from '../../shared/problem.ts';
import { type CallOutcome, type ChangedCall, PREVIEW_DAYS, type RulePreview } from '../../shared/rule-advice.ts';
import { faultOfListedRule, type RuleRef } from '../../shared/rules.ts';
import type { Core } from '../core.ts';
import type { Ruling } from '../gate/policy/judge.ts';
import { realRepoPath } from '../gate/rule-sets.ts';
import { judgeWith, pastCalls } from './past-calls.ts';

const MOST_CALLS = 1000;

function outcomeOf(ruling: Ruling): CallOutcome {
  if (ruling.kind !== 'decided') return 'asks';
  return ruling.outcome === 'allowed' ? 'allowed' : 'denied';
}

/** The one repository that all the rules are for, if there is one. */
function commonRepository(rules: RuleRef[], home: string): string | undefined {
  const paths = new Set(rules.map(({ scope }) => (scope.kind === 'repo' ? scope.path : undefined)));
  const [path] = paths;
  return paths.size === 1 && path ? realRepoPath(path, home) : undefined;
}

/** The past calls that the gate would treat otherwise with these rules. Nothing is saved. */
export async function previewRules(core: Core, rules: RuleRef[]): Promise<RulePreview> {
  const fault = rules.map(faultOfListedRule).find(Boolean);
  if (fault) throw new ProblemError({ message: fault });
  const repoPath = commonRepository(rules, core.home);
  const calls = await pastCalls(core, { days: PREVIEW_DAYS, most: MOST_CALLS, asked: false, repoPath });
  const without = judgeWith(core, []);
  const withRule = judgeWith(core, rules);
  const changed: ChangedCall[] = [];
  for (const call of calls) {
    const after = outcomeOf(await withRule(call));
    // A rule can only move a call to its own list's outcome, or to a question when it might match.
    if (rules.every(({ list }) => after === (list === 'allow' ? 'denied' : 'allowed'))) continue;
    const before = outcomeOf(await without(call));
    const { auditId, summary, count, wasDenied } = call;
    if (before !== after) changed.push({ auditId, summary, count, wasDenied, before, after });
  }
  return {
    examined: calls.reduce((sum, { count }) => sum + count, 0),
    changed: changed.sort((a, b) => Number(b.wasDenied) - Number(a.wasDenied) || b.count - a.count),
  };
}
