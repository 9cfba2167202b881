// The steps of the gate with the sandbox on, for every call but a command. Only the gate holds these to the boundary.
import { basename, resolve } from 'node:path';
import type { Action } from '../../../../shared/action.ts';
import { expandHome } from '../../../common/paths.ts';
import type { Boundary } from '../../../sandbox/boundary.ts';
import { isProtected } from '../../../sandbox/protected-paths.ts';
import { analyse, riskOf } from '../analysis.ts';
import { findExactGrant } from '../exact-grant.ts';
import { type Call, doubtAbout, HAZARD, objection, rulesForHazards } from '../objections.ts';
import type { Part } from '../parts.ts';
import { allowsUse, findAllowingRule } from '../rules/matching.ts';
import { propose, proposeOneFile } from '../rules/propose.ts';
import { routineIndex, type Rule, type RuleIndex } from '../rules/rule-index.ts';
import { type Coverage, type Ruling, Rulings, type SandboxedContext, type SandboxFacts } from '../ruling.ts';
import { uncoveredCrossing } from './crossing.ts';
import { isContainedRead, isContainedWrite } from './file-access.ts';

function isContained(part: Part, action: Action, { boundary, outsideRunning }: SandboxFacts): boolean {
  if (part.kind === 'write') return isContainedWrite(boundary, part.target.real);
  if (part.kind === 'read')
    return isContainedRead(boundary, part.target.real, action.kind === 'read' && action.search !== undefined);
  return action.kind === 'other' && action.purpose === 'terminal-input' && !outsideRunning;
}

const protectedPathOf = (part: Part, boundary: Boundary): string | undefined =>
  part.kind === 'write' && isProtected(boundary, part.target.real) ? part.target.real : undefined;

/** A rule for a protected path must name the file or a protected folder. `Edit(./**)` was not written with it in mind. */
function opensProtected({ subject, path: pattern }: Rule, path: string, boundary: Boundary): boolean {
  if (subject.kind !== 'write' || !subject.pattern || !pattern?.matches(path, boundary.folder)) return false;
  const named = expandHome(subject.pattern, boundary.home);
  return pattern.fileName === basename(path) || isProtected(boundary, resolve(boundary.folder, named));
}

function findRule(part: Part, indexes: RuleIndex[], boundary: Boundary): Rule | undefined {
  const rule = findAllowingRule(indexes, part, boundary.folder);
  const path = protectedPathOf(part, boundary);
  if (!rule || !path) return rule;
  return indexes
    .flatMap((index) => index.forPath('write', path))
    .find(
      (each) => allowsUse(each, { use: 'write', target: { path, real: path } }) && opensProtected(each, path, boundary),
    );
}

function proposalsFor(open: Part[], { workspace, sandbox }: SandboxedContext): string[] {
  const each = open.map((part) => {
    const path = protectedPathOf(part, sandbox.boundary);
    return path ? [proposeOneFile(path, workspace)] : propose([part], workspace);
  });
  return each.every((rules) => rules.length > 0) ? [...new Set(each.flat())] : [];
}

function whyItCrosses(action: Action): string {
  if (action.kind === 'network') return 'No rule allows this connection.';
  if (action.kind === 'read') return 'It reads beyond the sandbox, and no rule covers that.';
  if (action.kind === 'write')
    return 'It changes a file that is protected or lies beyond the sandbox, and no rule covers that.';
  if (action.kind === 'other' && action.purpose === 'terminal-input')
    return 'It could type into a command that runs outside the sandbox.';
  return 'The sandbox cannot contain it, and no rule covers it.';
}

export async function judgeTool(action: Action, context: SandboxedContext): Promise<Ruling> {
  const { mode, rules, grants, workspace, sandbox, sessionId } = context;
  const call: Call = { ...(await analyse(action, workspace)), action, kinds: [] };
  const coverage = call.parts.map((part): Coverage => {
    if (isContained(part, action, sandbox)) return { part, by: 'sandbox' };
    if (part.kind === 'read' ? workspace.agentFile(part.target) : part.harmless) return { part, by: 'built-in' };
    const rule = findRule(part, [...rules.allow, grants.index], sandbox.boundary);
    return { part, by: rule && [rule] };
  });
  const contained = coverage.length > 0 && coverage.every(({ by }) => by === 'sandbox');
  const rulings = new Rulings({ risk: riskOf(call), coverage, place: contained ? 'contained' : undefined }, mode);

  const objected = objection(call, context, rulings, () => doubtAbout(call, context));
  if (objected) return objected;
  const naming = rulesForHazards(call, context);
  if (!naming) return rulings.toPerson(HAZARD);
  if (contained) return rulings.contained(naming);

  const open = coverage.filter(({ by }) => !by).map(({ part }) => part);
  if (open.length === 0)
    return rulings.covered(action.kind === 'other' ? 'Bookkeeping.' : "The files are the agent's own.");
  const grant = findExactGrant(grants.texts, action);
  if (grant) return rulings.granted(grant, sessionId);
  const routine = open.every((part) => findRule(part, [routineIndex(workspace)], sandbox.boundary));
  return uncoveredCrossing(
    { why: whyItCrosses(action), proposals: proposalsFor(open, context), routine },
    mode,
    rulings,
  );
}
