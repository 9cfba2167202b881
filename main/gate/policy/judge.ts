import { type Action, isHazard, type Risk } from '../../../shared/action.ts';
import type { Decision } from '../../../shared/audit.ts';
import { messageOf } from '../../../shared/problem.ts';
import { faultOfRule, ROUTINE, type RuleRef } from '../../../shared/rules.ts';
import type { Place } from '../../../shared/sandbox.ts';
import type { Mode } from '../../../shared/session.ts';
import { firstLine } from '../../../shared/text.ts';
import { isWithin } from '../../common/paths.ts';
import type { Boundary } from '../../sandbox/boundary.ts';
import { analyse, riskOf } from './analysis.ts';
import { LOOKS_OUTSIDE } from './file-risks.ts';
import type { Analysis, Part } from './parts.ts';
import { findAllowingRule, findAllowingFileRule, findForbiddingRule, forLine, mightForbid } from './rules/matching.ts';
import { propose } from './rules/propose.ts';
import { findExactGrant } from './exact-grant.ts';
import { RuleIndex, type RuleSet } from './rules/rule-index.ts';
import { isAgentSettings } from './sensitive-paths.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

/** What the policy needs to know of a session's sandbox. */
export interface SandboxFacts {
  boundary: Boundary;
  /** True while a command that was let out still runs. */
  outsideRunning: boolean;
}

export interface PolicyContext {
  workspace: WorkspaceFiles;
  repoPath: string;
  dataFolder: string;
  mode: Mode;
  rules: RuleSet;
  grants: { texts: string[]; index: RuleIndex };
  sessionId: string;
  settingsBroken: boolean;
  forceAskReason?: string;
  /** Absent while the sandbox is off. */
  sandbox?: SandboxFacts;
}

/** A part of the call, and what allows it. */
export interface Coverage {
  part: Part;
  by?: RuleRef[] | 'built-in';
}

export type Ruling = {
  risk: Risk;
  coverage: Coverage[];
  /** With the sandbox on: where the call runs if it is allowed. Every command has one. */
  place?: Place;
  /** Why a command would run outside. */
  outside?: string;
} & (
  | ({ kind: 'decided'; rules: RuleRef[] } & Omit<Decision, 'waitedMs'>)
  /** Without `proposals`, nothing but Allow once may let it through. */
  | { kind: 'person'; why: string; proposals?: string[]; routine?: boolean; rules: RuleRef[] }
  | { kind: 'guardian'; why: string; proposals: string[]; routine: boolean }
);

let routineIndex: RuleIndex | undefined;

const refOf = ({ text, list, scope }: RuleRef): RuleRef => ({ text, list, scope });
const lineOf = (action: Action): string | undefined => (action.kind === 'shell' ? action.command : undefined);

function matching(
  list: 'deny' | 'ask',
  action: Action,
  { parts }: Analysis,
  { rules, workspace, repoPath }: PolicyContext,
): { rule: RuleRef; file?: string } | undefined {
  const line = lineOf(action);
  const whole = line === undefined ? undefined : forLine(rules[list], line);
  if (whole) return { rule: whole };
  const folders = [...new Set([workspace.folder, repoPath])];
  for (const part of parts) {
    const found = findForbiddingRule(rules[list], part, folders);
    if (found) return found;
  }
  return undefined;
}

/** Why nothing but a person's own answer may allow this call. */
function needOfPerson(action: Action, { parts, unclear }: Analysis, context: PolicyContext): string | undefined {
  const { rules, workspace, dataFolder, settingsBroken, forceAskReason } = context;
  const strict = [...rules.deny, ...rules.ask];
  const invalid = strict.flatMap((index) => index.invalid)[0];
  if (settingsBroken) return 'settings.json has a fault, so every call asks.';
  if (invalid) return `${faultOfRule(invalid.text)} Until it is fixed, every call asks.`;

  const named = parts.flatMap(({ files }) => files.filter((file) => !file.reached));
  const ownData = named.some(
    ({ target, whole, use }) =>
      isWithin(dataFolder, target.real) || (whole && use !== 'list' && isWithin(target.real, dataFolder)),
  );
  const text = lineOf(action) ?? ('args' in action ? action.args : '');
  if (ownData || text.includes(`${dataFolder}/`) || text.includes('GATEHOUSE_HOME'))
    return "It touches Gatehouse's own data.";
  if (named.some(({ target, use }) => use !== 'list' && workspace.spellings(target).some(isAgentSettings)))
    return "It touches an agent's permission settings.";
  if (unclear) return `Gatehouse cannot tell all that it would do: ${firstLine(unclear, 200)}.`;
  const uncertain = parts.map((part) => mightForbid(strict, part)).find(Boolean);
  return uncertain ? `Gatehouse cannot tell whether your rule ${uncertain.text} applies to it.` : forceAskReason;
}

function cover(part: Part, indexes: RuleIndex[], workspace: WorkspaceFiles): Coverage {
  const calm = part.reasons.every(({ level, text }) => level === 'low' || text === LOOKS_OUTSIDE);
  const outside = part.files.filter(({ target }) => !workspace.inside(target));
  if (part.harmless && calm && outside.length === 0) return { part, by: 'built-in' };
  const rule = findAllowingRule(indexes, part, workspace.folder);
  if (rule) return { part, by: [rule] };
  const readRules =
    part.harmless && calm
      ? outside.map(({ target }) => findAllowingFileRule(indexes, 'read', target, workspace.folder))
      : [undefined];
  return { part, by: readRules.every((each) => each !== undefined) ? readRules : undefined };
}

function rule(action: Action, analysis: Analysis, context: PolicyContext): Ruling {
  const { mode, rules, grants, workspace, sessionId } = context;
  const risk = riskOf(analysis);
  const line = lineOf(action);
  const coverage = analysis.parts
    .filter((part) => !part.coveredByWrapper)
    .map((part) => cover(part, [...rules.allow, grants.index], workspace));
  const decided = (outcome: 'allowed' | 'denied', by: Decision['by'], reason: string, used: RuleRef[] = []): Ruling => {
    const distinct = [...new Set(used)].map(refOf);
    return {
      risk,
      coverage,
      kind: 'decided',
      outcome,
      by,
      reason,
      rules: distinct,
      who: distinct.map(({ text }) => text.replace(/^exact:\w+ /, '')).join(', ') || undefined,
    };
  };
  const toPerson = (why: string, used: RuleRef[] = []): Ruling =>
    mode === 'unattended'
      ? decided(
          'denied',
          'unattended',
          ['This needs a person, and the session is unattended.', why, ...risk.reasons.map(({ text }) => text)].join(
            ' ',
          ),
          used,
        )
      : { risk, coverage, kind: 'person', why, rules: used.map(refOf) };

  const denial = matching('deny', action, analysis, context);
  if (denial)
    return decided('denied', 'rule', `The rule ${denial.rule.text} denies ${denial.file ?? 'it'}.`, [denial.rule]);

  const asking = matching('ask', action, analysis, context);
  const need = asking ? `Your rule ${asking.rule.text} asks about it.` : needOfPerson(action, analysis, context);
  if (need) return toPerson(need, asking ? [asking.rule] : []);

  const wholeLine = line === undefined ? undefined : forLine(rules.allow, line);
  if (wholeLine) return decided('allowed', 'rule', 'A rule names it exactly.', [wholeLine]);
  const hazards = analysis.parts.filter((part) => part.reasons.some(({ level }) => isHazard(level)));
  const named = (part: Part): boolean =>
    analysis.parts.some(
      (other) =>
        other.span?.start === part.span?.start &&
        (other === part || (part.coveredByWrapper && !other.coveredByWrapper)) &&
        findAllowingRule(rules.allow, other, workspace.folder, true),
    );
  if (!hazards.every(named)) return toPerson('A risk this high always asks.');

  const open = coverage.filter(({ by }) => !by).map(({ part }) => part);
  const used = coverage.flatMap(({ by }) => (Array.isArray(by) ? by : []));
  if (open.length === 0 && used.length === 0)
    return decided(
      'allowed',
      'built-in',
      action.kind === 'other' ? 'Bookkeeping.' : 'It only reads, inside the repository.',
    );
  if (open.length === 0)
    return decided(
      'allowed',
      used.some(({ scope }) => scope.kind === 'session') ? 'grant' : 'rule',
      'Rules cover every part of it.',
      used,
    );
  const grant = findExactGrant(grants.texts, action);
  if (grant)
    return decided('allowed', 'grant', 'You allowed this exact call for the session.', [
      { text: grant, list: 'allow', scope: { kind: 'session', sessionId } },
    ]);

  if (mode === 'unattended') return decided('allowed', 'unattended', 'The session is unattended.');
  routineIndex ??= new RuleIndex([{ text: ROUTINE, list: 'allow', scope: { kind: 'all' } }], workspace.home);
  const routine = open.every((part) => routineIndex && findAllowingRule([routineIndex], part, workspace.folder));
  const asked = { risk, coverage, routine, why: 'No rule covers it.', proposals: propose(open, workspace) };
  return mode === 'guarded' ? { ...asked, kind: 'guardian' } : { ...asked, kind: 'person', rules: [] };
}

/** The steps of the gate, in order. The first that has an answer decides. */
export async function judge(action: Action, context: PolicyContext): Promise<Ruling> {
  const analysis = await analyse(action, context.workspace).catch((error): Analysis => ({
    parts: [],
    unclear: messageOf(error).replace(/\.$/, ''),
  }));
  return rule(action, analysis, context);
}
