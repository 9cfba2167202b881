import { type RuleSuggestion, SUGGESTION_DAYS } from '../../shared/rule-advice.ts';
import { ROUTINE, type RuleRef } from '../../shared/rules.ts';
import type { Core } from '../core.ts';
import { judgeWith, type PastCall, pastCalls } from './past-calls.ts';

const MOST_CALLS = 1000;
const MOST_TRIED = 20;
const MOST_SUGGESTED = 5;
const FEWEST_SPARED = 2;

/** A call that would still ask, with the rules that its dialog would offer. */
interface Prompt extends PastCall {
  offered: string[];
}

interface Candidate {
  rule: RuleRef;
  spares: PastCall[];
}

const total = (calls: PastCall[]): number => calls.reduce((sum, { count }) => sum + count, 0);

/** Such as `Bash(npm`. A rule can spare only calls that were offered one which starts the same. */
const leadOf = (rule: string): string => /^(Edit|Read)\b|^[^\s)]*/.exec(rule)?.[0] ?? rule;

async function promptsOf(core: Core): Promise<Prompt[]> {
  const judge = judgeWith(core, []);
  const prompts: Prompt[] = [];
  for (const call of await pastCalls(core, { days: SUGGESTION_DAYS, most: MOST_CALLS, asked: true })) {
    const ruling = await judge(call);
    if (ruling.kind !== 'decided')
      prompts.push({ ...call, offered: [...(ruling.proposals ?? []), ...(ruling.routine ? [ROUTINE] : [])] });
  }
  return prompts;
}

function mostOffered(prompts: Prompt[]): RuleRef[] {
  const offers = prompts
    .filter(({ wasDenied }) => !wasDenied)
    .flatMap((call) => call.offered.map((text) => ({ text, call })));
  return [...Map.groupBy(offers, ({ text, call }) => `${call.scope.repoPath}\0${text}`).values()]
    .sort((a, b) => total(b.map(({ call }) => call)) - total(a.map(({ call }) => call)))
    .slice(0, MOST_TRIED)
    .flatMap((group) => group.slice(0, 1))
    .map(({ text, call }) => ({ text, list: 'allow', scope: { kind: 'repo', path: call.scope.repoPath } }));
}

/** Nothing if the rule would have allowed a call that the person denied. */
async function tryRule(core: Core, rule: RuleRef, prompts: Prompt[]): Promise<Candidate | undefined> {
  const judge = judgeWith(core, [rule]);
  const spares: PastCall[] = [];
  for (const call of prompts) {
    if (rule.scope.kind === 'repo' && rule.scope.path !== call.scope.repoPath) continue;
    if (!call.wasDenied && !call.offered.some((text) => leadOf(text) === leadOf(rule.text))) continue;
    const ruling = await judge(call);
    if (ruling.kind !== 'decided' || ruling.outcome !== 'allowed') continue;
    if (call.wasDenied) return undefined;
    spares.push(call);
  }
  return { rule, spares };
}

/** The few rules that would have spared the most prompts. Two narrow ones never count the same call. */
export async function suggestRules(core: Core): Promise<RuleSuggestion[]> {
  const prompts = await promptsOf(core);
  let candidates: Candidate[] = [];
  for (const rule of mostOffered(prompts)) {
    const candidate = await tryRule(core, rule, prompts);
    if (candidate) candidates.push(candidate);
  }
  const isBroad = ({ rule }: Candidate): number => Number(rule.text === ROUTINE);
  const suggestions: RuleSuggestion[] = [];
  while (suggestions.length < MOST_SUGGESTED) {
    const [best] = candidates.sort((a, b) => total(b.spares) - total(a.spares) || isBroad(a) - isBroad(b));
    if (!best || total(best.spares) < FEWEST_SPARED) break;
    suggestions.push({ rule: best.rule, spared: total(best.spares) });
    // Someone who declines so broad a rule should still see the narrow ones.
    const covered = new Set(isBroad(best) ? [] : best.spares);
    candidates = candidates.slice(1).map(({ rule, spares }) => ({
      rule,
      spares: rule.text === ROUTINE ? spares : spares.filter((call) => !covered.has(call)),
    }));
  }
  return suggestions;
}
