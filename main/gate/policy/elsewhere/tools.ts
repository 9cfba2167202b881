// Whether an MCP call or another tool changes something on another machine.
import type { Action } from '../../../../shared/action.ts';
import { oneOf } from '../shell/pattern-table.ts';
import { inputOf } from '../tool-input.ts';
import { type Verb, verbIn, wordsIn, WRITING_METHOD, WRITING_STATEMENT } from './verbs.ts';

/** Parameters by which one tool offers several operations. */
const CHOOSES_OPERATION = /^(action|operation|op|method|http_?method|verb|command|mode)$/i;
const HOLDS_STATEMENT = /^(sql|query|statement|mutation)$/i;
/** In the name of an agent's own tool, these say that it reaches beyond this computer. */
const REACHES_OUT = oneOf(
  'remote cloud webhook email mail slack github pr artifact notification',
  'deploy publish push upload post share trigger',
);

function verbOfArguments(args: string, takesStatements: boolean): Verb | undefined {
  const verbs = Object.entries(inputOf(args)).map(([name, value]): Verb | undefined => {
    if (typeof value !== 'string') return undefined;
    if (takesStatements && HOLDS_STATEMENT.test(name)) {
      if (WRITING_STATEMENT.test(value)) return 'changes';
      return /^\s*(select|show|explain|describe)\b/i.test(value) ? 'reads' : undefined;
    }
    if (!CHOOSES_OPERATION.test(name) || /\s/.test(value)) return undefined;
    return WRITING_METHOD.test(value) ? 'changes' : verbIn(wordsIn(value));
  });
  return verbs.find((verb) => verb && verb !== 'reads') ?? verbs.find(Boolean);
}

export function toolChangesElsewhere(action: Action & { kind: 'mcp' | 'other' }): boolean {
  const words = wordsIn(action.tool);
  const byName = verbIn(words);
  const takesStatements = words.some((word) => /^(sql|query|graphql|execute|statement)$/.test(word));
  const byArguments = verbOfArguments(action.args, takesStatements);
  const onlyNamesTheMeans = byName === undefined || takesStatements || words.includes('trigger');
  const reads = byArguments ? byArguments === 'reads' && (byName === 'reads' || onlyNamesTheMeans) : byName === 'reads';
  // Nothing tells where a server does its work, so whatever is not a read counts.
  if (action.kind === 'mcp') return !reads;
  return action.purpose === undefined && !action.delegates && !reads && words.some((word) => REACHES_OUT.test(word));
}
