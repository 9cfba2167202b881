// The steps of the gate for a command, with the sandbox on.
import { delimiter } from 'node:path';
import type { Action } from '../../../../shared/action.ts';
import { LEAVE_COMMENT } from '../../../../shared/sandbox.ts';
import { firstLine } from '../../../../shared/text.ts';
import { analyse, riskOf } from '../analysis.ts';
import { findExactGrant } from '../exact-grant.ts';
import { type Call, cannotTell, HAZARD, mightApply, objection, rulesForHazards } from '../objections.ts';
import type { Analysis } from '../parts.ts';
import { routineIndex } from '../rules/rule-index.ts';
import { type Coverage, type Findings, type Ruling, Rulings, type SandboxedContext } from '../ruling.ts';
import { uncoveredCrossing } from './crossing.ts';
import { isChange, isWritable } from './file-access.ts';
import type { CommandContext } from './git-command.ts';
import { Leaving } from './leaving.ts';
import { needOfOutside } from './needs-outside.ts';
import { Repositories } from './repositories.ts';
import { findUncertainRule } from './uncertain-rules.ts';

type Command = Action & { kind: 'shell' };

/** The sandbox has devices of its own. */
const OWN_DEVICE = /^\/dev\/(tty|zero|full|std\w+|fd\/\d+|shm\/.+)$/;

const OTHER_TEMPORARY = "Outside, /tmp is this computer's own and not the sandbox's.";

/** Rules about a whole line see it without the comments that lead it. */
function lineOf({ command }: Command): string {
  const lines = command.split('\n');
  const start = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  return start < 0 ? '' : lines.slice(start).join('\n').trim();
}

/** The model's own request to leave, as a sentence for the person. */
function requestIn({ command, leaveSandbox }: Command): string | undefined {
  const [first = ''] = command.trimStart().split('\n', 1);
  const commented = first.startsWith(LEAVE_COMMENT) ? first.slice(LEAVE_COMMENT.length) : undefined;
  if (leaveSandbox === undefined && commented === undefined) return undefined;
  const reason = leaveSandbox?.trim() || commented?.trim();
  return reason
    ? `The agent asks to leave the sandbox, and says: “${firstLine(reason, 300)}”`
    : 'The agent asks to leave the sandbox, and gives no reason.';
}

async function knownNeed({ parts }: Analysis, context: CommandContext): Promise<string | undefined> {
  for (const [index, part] of parts.entries()) {
    const need = part.kind === 'command' && (await needOfOutside(part, parts.slice(0, index), context));
    if (need) return need;
  }
  const stray = parts
    .flatMap(({ files }) => files.filter(isChange))
    .find(({ target }) => !isWritable(context.boundary, target.real) && !OWN_DEVICE.test(target.path));
  return stray && `It changes ${firstLine(stray.target.real, 200)}, which cannot be written in the sandbox.`;
}

/** Steps 1 and 2. A line that is not understood passes them, unless it might hide something from a rule. */
function objectionTo(
  call: Call,
  context: SandboxedContext,
  rulings: Rulings,
  { place = 'contained' }: Findings,
): Ruling | undefined {
  return objection(call, context, rulings, () => {
    if (call.failed) return cannotTell(call.unclear ?? '');
    const uncertain = findUncertainRule(call, context.rules, place);
    return uncertain && mightApply(uncertain);
  });
}

function judgeContained(action: Command, analysis: Analysis, context: SandboxedContext): Ruling {
  const call: Call = { ...analysis, action, line: lineOf(action), kinds: ['command'] };
  const coverage = call.parts
    .filter((part) => !part.coveredByWrapper)
    .map((part): Coverage => ({ part, by: 'sandbox' }));
  const findings: Findings = { risk: riskOf(call), coverage, place: 'contained' };
  const rulings = new Rulings(findings, context.mode);
  const objected = objectionTo(call, context, rulings, findings);
  if (objected) return objected;
  const naming = rulesForHazards(call, context);
  return naming ? rulings.contained(naming) : rulings.toPerson(HAZARD);
}

async function judgeLeaving(
  action: Command,
  analysis: Analysis,
  need: string,
  context: SandboxedContext,
  repositories: Repositories,
): Promise<Ruling> {
  const { mode, rules, grants, workspace, sandbox, sessionId } = context;
  const call: Call = { ...analysis, action, line: lineOf(action), kinds: ['command', 'outside'] };
  const leaving = await Leaving.of(call, {
    boundary: sandbox.boundary,
    workspace,
    repositories,
    path: (await context.environment()).PATH?.split(delimiter) ?? [],
    redirectsInput: call.parts.some(({ kind }) => kind === 'read'),
  });
  const indexes = [...rules.allow, grants.index];
  const namesTemporary = call.parts.some(({ files }) => files.some(({ target }) => workspace.temporary(target)));
  const outside = namesTemporary ? `${need} ${OTHER_TEMPORARY}` : need;
  const findings: Findings = { risk: riskOf(call), coverage: leaving.coverage(indexes), place: 'outside', outside };
  const rulings = new Rulings(findings, mode);

  const objected = objectionTo(call, context, rulings, findings);
  if (objected) return objected;
  if (!rulesForHazards(call, context)) return rulings.toPerson(HAZARD);
  if (leaving.isCovered(indexes)) return rulings.covered('It only reads what the sandbox may read.');

  // Only a call that itself asks to leave shows that its grant was an answer about leaving.
  const grantable = leaving.isPlain || requestIn(action) !== undefined;
  const grant = grantable && findExactGrant(grants.texts, action);
  if (grant) return rulings.granted(grant, sessionId);

  const doubt = call.unclear ? cannotTell(call.unclear) : leaving.code && `It could run ${leaving.code}.`;
  const why = ['No rule lets it leave the sandbox.', doubt].filter(Boolean).join(' ');
  const proposals = leaving.proposals(indexes);
  if (proposals.length === 0 && !grantable && mode === 'ask') return rulings.toPerson(why);
  const routine = leaving.isCovered([...indexes, routineIndex(workspace)]);
  return uncoveredCrossing({ why, proposals, routine }, mode, rulings);
}

export async function judgeCommand(action: Command, context: SandboxedContext): Promise<Ruling> {
  const { boundary } = context.sandbox;
  const repositories = new Repositories(context.git);
  const asked = requestIn(action) ?? (action.dialect && 'The sandbox cannot contain PowerShell.');
  if (asked) return judgeLeaving(action, await analyse(action, context.workspace), asked, context, repositories);

  const workspace = context.workspace.seenFrom({ boundary, contained: true });
  const inside = await analyse(action, workspace);
  const need = inside.unclear ? undefined : await knownNeed(inside, { boundary, workspace, repositories });
  if (need) {
    // Outside, `/tmp` is the real one, so the same words can mean other files.
    const outside = await analyse(action, context.workspace);
    if (!outside.unclear) return judgeLeaving(action, outside, need, context, repositories);
  }
  return judgeContained(action, inside, { ...context, workspace });
}
