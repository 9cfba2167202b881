// The steps of the gate with the sandbox off.
import type { Action } from '../../../shared/action.ts';
import { analyse, riskOf } from './analysis.ts';
import { findExactGrant } from './exact-grant.ts';
import { filesBeyond, onlyReads } from './file-risks.ts';
import { type Call, doubtAbout, HAZARD, isPowerShell, objection, rulesForHazards } from './objections.ts';
import type { Part } from './parts.ts';
import { findAllowingFileRule, findAllowingRule, forLine } from './rules/matching.ts';
import { propose } from './rules/propose.ts';
import { routineIndex, type RuleIndex } from './rules/rule-index.ts';
import { type Coverage, type PolicyContext, type Ruling, Rulings } from './ruling.ts';
import { uncoveredCrossing } from './sandboxed/crossing.ts';
import { isChange } from './sandboxed/file-access.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

const BUILT_IN: Partial<Record<Action['kind'], string>> = {
  other: 'Bookkeeping.',
  write: "It writes the agent's own memory.",
};

function cover(part: Part, indexes: RuleIndex[], workspace: WorkspaceFiles): Coverage {
  const outside = filesBeyond(part, workspace);
  if (onlyReads(part) && outside.length === 0) return { part, by: 'built-in' };
  const rule = findAllowingRule(indexes, part, workspace.folder);
  if (rule) return { part, by: [rule] };
  const readRules = onlyReads(part)
    ? outside.map((file) => findAllowingFileRule(indexes, file, workspace.folder))
    : [undefined];
  return { part, by: readRules.every((each) => each !== undefined) ? readRules : undefined };
}

/** Why Unattended may not let this part run without a rule. */
function beyondTheSession(part: Part, workspace: WorkspaceFiles): string | undefined {
  if (part.elsewhere) return 'It may change something on another machine, and no rule covers that.';
  const remembers = part.files.some((file) => isChange(file) && workspace.agentFile(file.target) === 'other-memory');
  return remembers ? "It changes the agent's memory of another repository, and no rule covers that." : undefined;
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
  const wholeLine = line === undefined ? undefined : forLine(rules.allow, line, 'command', isPowerShell(action));
  if (wholeLine) return rulings.decided('allowed', 'rule', 'A rule names it exactly.', [wholeLine]);
  if (!rulesForHazards(call, context)) return rulings.toPerson(HAZARD);

  const open = coverage.filter(({ by }) => !by).map(({ part }) => part);
  if (open.length === 0)
    return rulings.covered(BUILT_IN[action.kind] ?? "It only reads the repository or the agent's own files.");
  const grant = findExactGrant(grants.texts, action);
  if (grant) return rulings.granted(grant, sessionId);

  const routine = open.every((part) => cover(part, [routineIndex(workspace)], workspace).by);
  const proposals = propose(open, workspace);
  if (mode !== 'unattended') return rulings.toReview({ why: 'No rule covers it.', proposals, routine });
  const why = open.map((part) => beyondTheSession(part, workspace)).find(Boolean);
  if (why) return uncoveredCrossing({ why, proposals, routine }, mode, rulings);
  return rulings.decided('allowed', 'unattended', 'The session is unattended.');
}
