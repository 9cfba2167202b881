import type * as ast from 'unbash';
import type { ShellLine } from './line.ts';
import { evaluate, evaluateQuoted, literal, type Word, type WordContext } from './words.ts';

const NOT_A_FILE = /^\/dev\/(null|stdin|stdout|stderr|fd\/[012])$/;

type RedirectedFile = Pick<ShellLine['redirections'][number], 'use' | 'target' | 'span'>;

/** Reports each file that is read or written, and returns the text that a here-document feeds in. */
export function readRedirections(
  redirects: readonly ast.Redirection[],
  context: WordContext,
  found: (file: RedirectedFile) => void,
): Word | undefined {
  let input: Word | undefined;
  for (const node of redirects) {
    const span = context.spanOf(node);
    if (node.descriptor?.type === 'FileDescriptorVariable') context.giveUp('it keeps a file descriptor in a variable');
    const isInput = !node.descriptor || (node.descriptor.type === 'FileDescriptor' && node.descriptor.value === 0);
    if (node.type === 'HereDoc') {
      const body = node.body.parts ? evaluateQuoted(node.body.parts, span, context) : literal(node.body.text, span);
      // An unquoted here-document loses some of its backslashes.
      if (isInput)
        input = !node.delimiter?.quoted && node.body.text.includes('\\') ? { ...body, unknown: 'one' } : body;
      continue;
    }
    if (!node.target) context.giveUp('a redirection has no target');
    for (const target of node.target ? evaluate(node.target, context) : []) {
      if (node.type === 'HereString') input = isInput ? target : input;
      else if (node.operator.startsWith('<') && isInput) input = undefined;
      if (
        node.type === 'HereString' ||
        NOT_A_FILE.test(target.text) ||
        (node.operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text))
      )
        continue;
      found({ use: node.operator === '<' ? 'read' : 'write', target, span });
    }
  }
  return input;
}
