// The steps of the gate with the sandbox off.
import type { Action } from '../../../shared/action.ts';
import { analyse, riskOf } from './analysis.ts';
import { findExactGrant } from './exact-grant.ts';
import { onlyReads } from './file-risks.ts';
import { type Call, doubtAbout, HAZARD, objection, rulesForHazards } from './objections.ts';
import type { Part } from './parts.ts';
import { findAllowingFileRule, findAllowingRule, forLine } from './rules/matching.ts';
import { propose } from './rules/propose.ts';
import { routineIndex, type RuleIndex } from './rules/rule-index.ts';
import { type Coverage, type PolicyContext, type Ruling, Rulings } from './ruling.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

function cover(part: Part, indexes: RuleIndex[], workspace: WorkspaceFiles): Coverage {
  const outside = part.files.filter(({ target }) => !workspace.inside(target));
  if (onlyReads(part) && outside.length === 0) return { part, by: 'built-in' };
  const rule = findAllowingRule(indexes, part, workspace.folder);
  if (rule) return { part, by: [rule] };
  const readRules = onlyReads(part)
    ? outside.map(({ target }) => findAllowingFileRule(indexes, 'read', target, workspace.folder))
    : [undefined];
  return { part, by: readRules.every((each) => each !== undefined) ? readRules : undefined };
}

export async function judgeUnsandboxed(action: Action, context: PolicyContext): Promise<Ruling> {
  const { mode, rules, grants, workspace, sessionId } = context;
  const line = action.kind === 'shell' ? action.command : undefined;
  const call: Call = { ...(await analyse(action, workspace)), action, line, kinds: ['command'] };
  const coverage = call.parts
    .filter((part) => !part.coveredByWrapper)
    .map((part) => cover(part, [...rules.allow, grants.index], workspace));
  const rulings = new Rulings({ risk: riskOf(call), coverage }, mode);

  const objected = objection(call, context, rulings, () => doubtAbout(call, context));
  if (objected) return objected;
  const wholeLine = line === undefined ? undefined : forLine(rules.allow, line);
  if (wholeLine) return rulings.decided('allowed', 'rule', 'A rule names it exactly.', [wholeLine]);
  if (!rulesForHazards(call, context)) return rulings.toPerson(HAZARD);

  const open = coverage.filter(({ by }) => !by).map(({ part }) => part);
  if (open.length === 0)
    return rulings.covered(action.kind === 'other' ? 'Bookkeeping.' : 'It only reads, inside the repository.');
  const grant = findExactGrant(grants.texts, action);
  if (grant) return rulings.granted(grant, sessionId);

  if (mode === 'unattended') return rulings.decided('allowed', 'unattended', 'The session is unattended.');
  const routine = open.every((part) => findAllowingRule([routineIndex(workspace.home)], part, workspace.folder));
  return rulings.toReview({ why: 'No rule covers it.', proposals: propose(open, workspace), routine });
}
