// The arguments that PowerShell gives to a program, as against a cmdlet.
import type { Walker } from '../shell/parse.ts';
import { escapeGlob, type Word } from '../shell/words.ts';
import type { Argument } from './parameters.ts';
import type { Command } from './syntax.ts';
import { asArguments, isKnown } from './values.ts';

const PLAIN_LIST = /^[\w,.:=/\\+-]+$/;

/** `typed` is the argument as the line has it. */
export function programArguments(
  node: Command['args'][number],
  typed: string,
  { name, value, span }: Argument,
  walker: Walker,
): Word[] {
  const words = value ? asArguments(value) : [];
  const written = node.type === 'parameter' ? node.value : node;
  if (name !== undefined || written?.type === 'list') {
    // A list that is written out reaches the program with its commas. What else it holds depends on the system.
    const isPlain = written?.type === 'list' ? PLAIN_LIST.test(typed) : words.length === (written ? 1 : 0);
    if (!isPlain) walker.giveUp('it gives a list to a program', 'files');
    const prefix = name === undefined ? '' : `-${name}${written ? ':' : ''}`;
    const text = prefix + words.map((word) => word.text).join(',');
    const variables = words.flatMap((word) => word.variables ?? []);
    return [{ text, span, variables, unknown: words.every(isKnown) ? undefined : 'many' }];
  }
  const quoted = (node.type === 'text' || node.type === 'template') && !node.bare;
  return words.map((word) => {
    if (quoted || !isKnown(word)) return word;
    const text = word.text.replace(/^~(?=\/|$)/, () => walker.home);
    // Outside Windows, PowerShell matches a pattern against files as bash does.
    if (walker.paths.windows || !/[*?[]/.test(text)) return { ...word, text };
    return { ...word, text, glob: text.replace(/[^*?[\]]+/g, escapeGlob), anyCase: true };
  });
}
