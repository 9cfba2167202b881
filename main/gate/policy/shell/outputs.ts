import { FIND_RUNS, FindCommand, foundBy } from './find.ts';
import type { Invocation } from './line.ts';
import { isSystemProgram, Options, programOf, splitGit } from './options.ts';
import { literal, type Word } from './words.ts';

const KEEPS_LINES = /^(sort|uniq|head|tail|grep)$/;

function listedBy({ words, assignments }: Invocation): Word['below'] {
  const program = programOf(words);
  if (!isSystemProgram(words) || assignments.length > 0 || words.some((word) => word.unknown)) return undefined;
  if (program === 'find')
    return new FindCommand(words).unlisted.length > 0 ||
      words.some(({ text }) => FIND_RUNS.test(text) || /^-(printf|ls)$/.test(text))
      ? undefined
      : foundBy(words);
  const here = { folders: ['.'], names: [], visibleOnly: true };
  if (program !== 'git') return undefined;
  const { global, subcommand, args } = splitGit(words);
  const options = new Options(args);
  if (global.flags.length > 0) return undefined;
  if (subcommand === 'ls-files' && options.only('-z --'))
    return { ...here, names: options.texts.every((text) => /^\*[^/]*$/.test(text)) ? options.texts : [] };
  return subcommand === 'diff' &&
    options.has('--name-only') &&
    options.only('--name-only --cached --staged --diff-filter -z --')
    ? here
    : undefined;
}

/** Where the files are that a pipe such as `find src | sort` prints. Its filters may drop lines, but not edit them. */
export function filesListed([first, ...filters]: Invocation[]): Word['below'] {
  const keepsLines = ({ words, input }: Invocation): boolean => {
    const options = new Options(words.slice(1), '-n');
    return (
      KEEPS_LINES.test(words[0]?.text ?? '') &&
      !input &&
      options.only('-n -v -E -i -u') &&
      options.operands.length <= (programOf(words) === 'grep' ? 1 : 0)
    );
  };
  return first && filters.every(keepsLines) ? listedBy(first) : undefined;
}

/** A stand-in for the name that `mktemp` makes up, if that lies in the temporary folder. */
function madeUpName({ words, assignments }: Invocation, temporary: string): string | undefined {
  const options = new Options(words.slice(1));
  const [template = `${temporary}/tmp.XXXXXXXXXX`] = options.texts;
  const plain = assignments.length === 0 && !words.some((word) => word.unknown) && options.only('-d -q -t --directory');
  if (words[0]?.text !== 'mktemp' || !plain) return undefined;
  if (template.startsWith(`${temporary}/`) || template.startsWith('/tmp/')) return template;
  return options.has('-t') ? `${temporary}/${template}` : undefined;
}

/** What `$(…)` prints, if that is a known text or a list of files under known folders. */
export function outputOf(invocations: Invocation[], temporary?: string): Word | undefined {
  const [only] = invocations;
  if (!only || !invocations.slice(1).every(({ piped }) => piped)) return undefined;
  const command = invocations.length === 1 ? only.words.map(({ text }) => text).join(' ') : '';
  if (command === 'cat' && only.input && !only.input.unknown)
    return literal(only.input.text.replace(/\n+$/, ''), only.span);
  if (command === 'pwd' && only.cwds.length === 1 && only.cwds[0]) return literal(only.cwds[0], only.span);
  const madeUp = temporary && invocations.length === 1 && madeUpName(only, temporary);
  if (madeUp) return literal(madeUp, only.span);
  const below = filesListed(invocations);
  return below && { text: '', span: only.span, unknown: 'many', below };
}
