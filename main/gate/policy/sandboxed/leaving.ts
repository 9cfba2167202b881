// Which rules let a line out of the sandbox.
import { onlyReads } from '../file-risks.ts';
import { type Call, isPowerShell } from '../objections.ts';
import type { CommandPart, FileAccess, Part } from '../parts.ts';
import { findAllowingFileRule, findAllowingRule, forLine } from '../rules/matching.ts';
import { propose, proposeOutside, proposeOutsideLine } from '../rules/propose.ts';
import { filtersEnvironment, readsGitHub } from '../rules/read-github.ts';
import { type RuleIndex, trialIndex } from '../rules/rule-index.ts';
import type { Coverage } from '../ruling.ts';
import { readsEnvironment } from '../shell/harmless.ts';
import { isChange, isContainedRead, isContainedWrite, reachesHidden } from './file-access.ts';
import { needOfOutside } from './needs-outside.ts';
import { type OutsideContext, repositoryCodeIn } from './repository-code.ts';

/** What one part takes to run outside. An `Outside` rule is always enough. */
interface Requirement {
  part: Part;
  /** `reads`: rules for the files in `beyond`, if there are any. `command`: a `Bash` rule. */
  takes: 'reads' | 'command' | 'outside';
  beyond?: FileAccess[];
  /** The repository's code that keeps a `Bash` rule from being enough. */
  code?: string;
}

/** Outside, a command has the variables and the files that the sandbox withholds, and could pass them on. */
function mayTakeWithheld({ invocation, filesUnknown }: CommandPart): boolean {
  const { words, assignments, input } = invocation;
  return (
    filesUnknown ||
    words.some(({ unknown }) => unknown === 'many') ||
    readsEnvironment([...words, ...assignments, ...(input ? [input] : [])]) ||
    filtersEnvironment(words)
  );
}

async function requirementOf(part: Part, earlier: Part[], context: OutsideContext): Promise<Requirement> {
  const { boundary } = context;
  if (part.kind === 'write') return { part, takes: isContainedWrite(boundary, part.target.real) ? 'reads' : 'outside' };
  const needed =
    part.kind === 'command' &&
    !part.harmless &&
    (readsGitHub(part.invocation) || (await needOfOutside(part, earlier, context)));
  if (!needed && !onlyReads(part)) return { part, takes: 'outside' };
  const code = part.kind === 'command' ? await repositoryCodeIn(part, context) : undefined;
  if (code) return { part, takes: 'outside', code };
  if (!needed) {
    // Entering a folder reads nothing under it, and neither does the look that git takes at where it is.
    const deep = !(part.kind === 'command' && /^(cd|git)$/.test(part.invocation.words[0]?.text ?? ''));
    const beyond = part.files.filter(
      ({ target, reached }) =>
        !isContainedRead(boundary, target.real, deep && !reached) && !context.workspace.agentFile(target),
    );
    return { part, takes: 'reads', beyond };
  }
  const strays = part.files.some((file) =>
    isChange(file)
      ? !isContainedWrite(boundary, file.target.real)
      : reachesHidden(boundary, file.target.real, file.use === 'read'),
  );
  return { part, takes: strays || mayTakeWithheld(part) ? 'outside' : 'command' };
}

/** One line that would run outside, and the rules that it takes. */
export class Leaving {
  readonly #call: Call;
  readonly #requirements: Requirement[];
  readonly #context: OutsideContext;

  private constructor(call: Call, requirements: Requirement[], context: OutsideContext) {
    this.#call = call;
    this.#requirements = requirements;
    this.#context = context;
  }

  static async of(call: Call, context: OutsideContext): Promise<Leaving> {
    const parts = call.parts.filter((part) => !part.coveredByWrapper);
    const requirements = parts.map(async (part, index): Promise<Requirement> =>
      // PowerShell loads profiles and modules that the gate has not seen.
      call.unclear || isPowerShell(call.action) || (part.kind === 'command' && part.invocation.shell)
        ? { part, takes: 'outside' }
        : requirementOf(part, parts.slice(0, index), context),
    );
    return new Leaving(call, await Promise.all(requirements), context);
  }

  /** True when rules that are not about leaving can be enough. */
  get isPlain(): boolean {
    return !this.#call.unclear && this.#requirements.every(({ takes }) => takes !== 'outside');
  }

  get code(): string | undefined {
    return this.#requirements.find(({ code }) => code)?.code;
  }

  coverage(indexes: RuleIndex[]): Coverage[] {
    const whole = this.#ruleForLine(indexes);
    return this.#requirements.map((each) => ({ part: each.part, by: whole ?? this.#cover(each, indexes) }));
  }

  isCovered(indexes: RuleIndex[]): boolean {
    const hasNoCommand = isPowerShell(this.#call.action) && this.#requirements.length === 0;
    if (this.#call.unclear || hasNoCommand) return this.#ruleForLine(indexes) !== undefined;
    return this.coverage(indexes).every(({ by }) => by);
  }

  /** The narrowest rules that, added to these, are sure to cover it next time. Empty if there are none. */
  proposals(indexes: RuleIndex[]): string[] {
    const { workspace } = this.#context;
    const covers = (rules: string[]): boolean => this.isCovered([...indexes, trialIndex(rules, workspace)]);
    const byPart = this.#requirements
      .filter((each) => !this.#cover(each, indexes))
      .flatMap((each) => {
        const ordinary = propose([each.part], workspace);
        if (this.#cover(each, [...indexes, trialIndex(ordinary, workspace)])) return ordinary;
        return each.part.kind === 'command' ? (proposeOutside(each.part) ?? []) : [];
      });
    const line = proposeOutsideLine(this.#call.line ?? '');
    return [[...new Set(byPart)], line ? [line] : []].find(covers) ?? [];
  }

  #ruleForLine(indexes: RuleIndex[]): Coverage['by'] {
    const line = this.#call.line ?? '';
    const everything = indexes.flatMap((index) => index.forCommand([], 'outside')).find(({ command }) => !command);
    const rule = forLine(indexes, line, 'outside') ?? everything ?? (this.isPlain ? forLine(indexes, line) : undefined);
    return rule && [rule];
  }

  #cover({ part, takes, beyond = [] }: Requirement, indexes: RuleIndex[]): Coverage['by'] {
    const { folder } = this.#context.workspace;
    if (this.#call.unclear) return undefined;
    if (takes === 'reads') {
      const rules = beyond.map((file) => findAllowingFileRule(indexes, file, folder));
      if (rules.every((rule) => rule !== undefined)) return rules.length > 0 ? rules : 'built-in';
    }
    if (part.kind !== 'command') return undefined;
    const rule =
      findAllowingRule(indexes, part, folder, false, 'outside') ??
      (takes === 'command' ? findAllowingRule(indexes, part, folder) : undefined);
    return rule && [rule];
  }
}
