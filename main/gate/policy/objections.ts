// The steps that come before any allow: deny rules, ask rules, what only a person may allow, and hazards.
import { type Action, isHazard } from '../../../shared/action.ts';
import { faultOfListedRule, type RuleRef } from '../../../shared/rules.ts';
import { firstLine } from '../../../shared/text.ts';
import { isWithin } from '../../common/paths.ts';
import { isReferenceInRepository } from './agent-files.ts';
import { folded } from './disk-paths.ts';
import type { Analysis, FileAccess, Part } from './parts.ts';
import { roughParts } from './rough-parts.ts';
import { findAllowingRule, findForbiddingRule, forLine, mightForbid } from './rules/matching.ts';
import type { CommandKind, RuleIndex } from './rules/rule-index.ts';
import type { PolicyContext, Ruling, Rulings } from './ruling.ts';
import { isAgentSettings } from './sensitive-paths.ts';
import { shellInputOf } from './tool-input.ts';
import type { Places } from './workspace-files.ts';

/** A call as the rules see it. */
export interface Call extends Analysis {
  action: Action;
  /** A command's text, for the rules that span a whole line. */
  line?: string;
  /** The kinds of rule that apply to its commands. */
  kinds: CommandKind[];
}

export const isPowerShell = (action: Action): boolean => action.kind === 'shell' && action.dialect === 'powershell';

export const HAZARD = 'A risk this high always asks.';

export const cannotTell = (unclear: string): string =>
  `Gatehouse cannot tell all that it would do: ${firstLine(unclear, 200)}.`;

export const mightApply = ({ text }: RuleRef): string =>
  `Gatehouse cannot tell whether your rule ${text} applies to it.`;

/** Besides its parts, a rule that forbids sees a command's parameters, and the text that the analysis did not get to. */
function partsToForbid({ action, parts, cutShort }: Call, indexes: RuleIndex[], places: Places): Part[] {
  if (action.kind !== 'shell') return parts;
  const tool: Part = {
    kind: 'tool',
    name: 'Bash',
    input: shellInputOf(action),
    harmless: false,
    files: [],
    reasons: [],
  };
  const withFiles = indexes.some((index) => index.has('read') || index.has('write'));
  const tools = action.dialect ? [tool, { ...tool, name: 'PowerShell' }] : [tool];
  return [...parts, ...tools, ...(cutShort ? roughParts(action, places, withFiles) : [])];
}

function matching(
  list: 'deny' | 'ask',
  call: Call,
  { rules, workspace, repoPath }: PolicyContext,
): { rule: RuleRef; file?: string } | undefined {
  const { line, kinds } = call;
  if (rules[list].every((index) => index.rules.length === 0)) return undefined;
  const whole = line === undefined ? undefined : kinds.map((kind) => forLine(rules[list], line, kind)).find(Boolean);
  if (whole) return { rule: whole };
  const folders = [...new Set([workspace.folder, workspace.checkout, repoPath])];
  for (const part of partsToForbid(call, rules[list], workspace)) {
    const found = findForbiddingRule(rules[list], part, folders, kinds);
    if (found) return found;
  }
  return undefined;
}

function faultInSettings({ rules, settingsBroken }: PolicyContext): string | undefined {
  if (settingsBroken) return 'settings.json has a fault, so every call asks.';
  const invalid = [...rules.deny, ...rules.ask].flatMap((index) => index.invalid)[0];
  return invalid && `${faultOfListedRule(invalid)} Until it is fixed, every call asks.`;
}

function touchesOwnData(
  { action }: Call,
  named: FileAccess[],
  { dataFolder, sandbox, workspace }: PolicyContext,
): boolean {
  const { paths } = workspace;
  // The scratch folder and the caches belong to the session, wherever they are kept.
  const lent = sandbox ? [sandbox.boundary.scratch, sandbox.boundary.caches] : [];
  const written = action.kind === 'shell' ? action.command : 'args' in action ? action.args : '';
  const text = lent.reduce((rest, folder) => rest.replaceAll(folder, ''), written);
  const plain = (each: string): string => (paths.ignoresCase ? folded(each).replace(/\\+/g, '/') : each);
  const marks = [`${dataFolder}/`, `${paths.fromRoot(dataFolder)}/`, 'GATEHOUSE_HOME'];
  if (marks.some((mark) => plain(text).includes(plain(mark)))) return true;
  return named
    .filter(({ target }) => !lent.some((folder) => isWithin(folder, target.real)))
    .some(
      ({ target, whole, use }) =>
        paths.isWithin(dataFolder, target.real) || (whole && use !== 'list' && paths.isWithin(target.real, dataFolder)),
    );
}

function touchesAgentSettings(named: FileAccess[], { workspace, sandbox }: PolicyContext): boolean {
  // The boundary opens an agent's skills and saved output for reading, and they grant nothing.
  const opened = ({ use, target }: FileAccess): boolean =>
    (use === 'read' || (use === 'mention' && workspace.contained)) &&
    sandbox?.boundary.regions.findLast(({ path }) => isWithin(path, target.real))?.access === 'read';
  const isOwnReading = ({ use, target }: FileAccess): boolean =>
    (use === 'read' || use === 'mention') &&
    !isAgentSettings(`/${workspace.paths.path.basename(target.real)}`) &&
    (workspace.agentFile(target) !== undefined || workspace.spellings(target).every(isReferenceInRepository));
  return named.some(
    (file) =>
      file.use !== 'list' &&
      workspace.spellings(file.target).some(isAgentSettings) &&
      !opened(file) &&
      !isOwnReading(file),
  );
}

function needOfPerson(call: Call, context: PolicyContext): string | undefined {
  const named = call.parts.flatMap(({ files }) => files.filter((file) => !file.reached));
  const fault = faultInSettings(context);
  if (fault) return fault;
  if (touchesOwnData(call, named, context)) return "It touches Gatehouse's own data.";
  return touchesAgentSettings(named, context) ? "It touches an agent's permission settings." : undefined;
}

/** Why a person must see a call that nothing contains: it is not understood, or a deny or ask rule might match. */
export function doubtAbout({ parts, unclear }: Analysis, { rules }: PolicyContext): string | undefined {
  if (unclear) return cannotTell(unclear);
  const uncertain = parts.map((part) => mightForbid([...rules.deny, ...rules.ask], part)).find(Boolean);
  return uncertain && mightApply(uncertain);
}

/** Steps 1 and 2. `doubt` gives what else keeps the call from being judged, which depends on where it runs. */
export function objection(
  call: Call,
  context: PolicyContext,
  rulings: Rulings,
  doubt: () => string | undefined,
): Ruling | undefined {
  const denial = matching('deny', call, context);
  if (denial)
    return rulings.decided('denied', 'rule', `The rule ${denial.rule.text} denies ${denial.file ?? 'it'}.`, [
      denial.rule,
    ]);
  const asking = matching('ask', call, context);
  if (asking) return rulings.toPerson(`Your rule ${asking.rule.text} asks about it.`, [asking.rule]);
  const need = needOfPerson(call, context) ?? doubt() ?? context.forceAskReason;
  return need ? rulings.toPerson(need) : undefined;
}

/** Step 3: the rules in Settings that name the call's hazards exactly, or nothing if one of them is not named. */
export function rulesForHazards(
  { action, parts, line, kinds }: Call,
  { rules, workspace }: PolicyContext,
): RuleRef[] | undefined {
  const hazards = parts.filter((part) => part.reasons.some(({ level }) => isHazard(level)));
  if (hazards.length === 0) return [];
  const whole =
    line === undefined
      ? undefined
      : kinds.map((kind) => forLine(rules.allow, line, kind, isPowerShell(action))).find(Boolean);
  if (whole) return [whole];
  const naming = (part: Part): RuleRef | undefined =>
    parts
      .filter((other) => other.span?.start === part.span?.start)
      .filter((other) => other === part || (part.coveredByWrapper && !other.coveredByWrapper))
      .flatMap((other) => kinds.map((kind) => findAllowingRule(rules.allow, other, workspace.folder, true, kind)))
      .find(Boolean);
  const found = hazards.map(naming);
  return found.every((rule) => rule !== undefined) ? found : undefined;
}
