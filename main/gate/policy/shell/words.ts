import { expand } from 'brace-expansion';
import type * as ast from 'unbash';
import type { Span } from '../../../../shared/action.ts';

/** One argument, as far as it can be known before the line runs. */
export interface Word {
  /** Its value. A piece whose value is not known is kept as written, such as `$NAME`. */
  text: string;
  span: Span;
  /** The pattern that the shell will replace with file names. */
  glob?: string;
  /** True when that pattern ignores case and matches hidden files, as PowerShell's does. */
  anyCase?: boolean;
  /** Set when its value is not known before the line runs. It then stays `one` argument, or can split into `many`. */
  unknown?: 'one' | 'many';
  /** It names files somewhere under these folders, as `find` and `git ls-files` supply them. */
  below?: { folders: string[]; names: string[]; visibleOnly: boolean; selected?: boolean };
  /** What its pattern matches, when that is too much to look at each file. */
  matches?: string[];
  /** The environment variables in it. */
  variables?: string[];
}

/** What a doubt about a line keeps out of sight. Commands that cannot be seen can use any file. */
export type Unseen = 'commands' | 'files';

export interface WordContext {
  home: string;
  variable(name: string): Word | undefined;
  /** Records the commands inside a substitution, and returns what they print if that is known. */
  substitute(script: ast.ParsedScript | undefined): Word | undefined;
  giveUp: (why: string, unseen?: Unseen) => void;
  /** Where `mktemp` makes its files, if that is known. */
  temporary?: string;
  spanOf(node: { pos: number; end: number }): Span;
}

const MOST_FROM_BRACES = 200;
/** Variables that hold each other can double a word at every step. */
const LONGEST_WORD = 2_000_000;
const PLAIN_ARITHMETIC = /^\$\(\([\d\s+\-*/%()]*\)\)$/;
const NUMBER_VARIABLE = /^[?$#!]$/;
const TEMPORARY_OR_DEFAULT = /^\$\{TMPDIR:?-[\w/]*\}$/;
const SIMPLE_OPERATION = /^(Remove|Replace|CaseModification)$/;

export const literal = (text: string, span: Span): Word => ({ text, span });
export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');

/** A line for Windows can be checked on another system, where a drive must still lie outside the repository. */
export const offWindows = (word: Word): Word => ({
  ...word,
  text: word.text.replaceAll('\\', '/').replace(/^[a-z]:\//i, '/$&'),
});

class Builder {
  readonly word: Word;
  readonly #context: WordContext;
  readonly #variables = new Set<string>();
  #pattern = '';
  #globbed = false;

  constructor(span: Span, context: WordContext) {
    this.word = { text: '', span };
    this.#context = context;
  }

  /** Only where the shell `matchesFiles` is a pattern in it one. */
  finish(matchesFiles = true): Word {
    const word = this.#variables.size > 0 ? { ...this.word, variables: [...this.#variables] } : this.word;
    return this.#globbed && matchesFiles ? { ...word, glob: this.#pattern } : word;
  }

  text(text: string, pattern = escapeGlob(text)): void {
    if (this.word.text.length + text.length > LONGEST_WORD) throw new RangeError('A word is too long.');
    this.word.text += text;
    this.#pattern += pattern;
  }

  part(part: ast.WordPart, quoted: boolean): void {
    const context = this.#context;
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return this.text(part.value);
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.forEach((inner) => this.part(inner, true));
      case 'Glob':
        if (/[$`]/.test(part.text)) context.giveUp('a pattern holds an expansion');
        this.#globbed = true;
        return this.text(part.value, part.text);
      case 'SimpleExpansion':
        return this.#variable(part.text.slice(1), part.text, quoted);
      case 'ParameterExpansion':
        return this.#parameter(part, quoted);
      case 'CommandExpansion':
        return this.#value(context.substitute(part.script), part.text, quoted);
      case 'ProcessSubstitution':
        context.substitute(part.script);
        return this.text('/dev/stdin');
      case 'ArithmeticExpansion':
        // In arithmetic, bash evaluates a variable's value as an expression, which can run commands.
        if (!PLAIN_ARITHMETIC.test(part.text)) context.giveUp('it does arithmetic on variables');
        return this.#value(undefined, part.text, true);
      default:
        context.giveUp(`it holds the pattern ${part.text}`);
        return this.#value(undefined, part.text, false);
    }
  }

  #parameter({ parameter, prefix, index, operation, text }: ast.ParameterExpansionPart, quoted: boolean): void {
    if (!prefix && !index && !operation) return this.#variable(parameter, text, quoted);
    if (this.#context.variable('TMPDIR') && this.#context.temporary && TEMPORARY_OR_DEFAULT.test(text))
      return this.#variable(parameter, text, quoted);
    if (this.#context.temporary && text === '${TMPDIR:-/tmp}') return this.text('/tmp');
    const plainDefault = operation?.type === 'Default' && !operation.operator.includes('=');
    const simple = !operation || plainDefault || SIMPLE_OPERATION.test(operation.type);
    if (!simple || prefix === '!' || (index && !/^(\d+|[@*])$/.test(index.text)) || /[$`(]/.test(text.slice(2)))
      this.#context.giveUp(`it holds the expansion ${text}`);
    if (!this.#context.variable(parameter)) this.#uses([parameter]);
    this.#value(undefined, text, quoted && !index);
  }

  #variable(name: string, written: string, quoted: boolean): void {
    if (NUMBER_VARIABLE.test(name)) return this.#value(undefined, written, true);
    const value = this.#context.variable(name);
    const variables = value ? value.variables : [name];
    if (variables) this.#uses(variables);
    this.#value(value, written, quoted && name !== '@');
  }

  #uses(variables: string[]): void {
    for (const name of variables) this.#variables.add(name);
  }

  #value(value: Word | undefined, written: string, quoted: boolean): void {
    const splits =
      !quoted && value !== undefined && (value.text === '' || (value.glob ? /\s/ : /[\s*?[]/).test(value.text));
    if (value && !value.unknown && !splits) {
      this.#globbed ||= value.glob !== undefined;
      return this.text(value.text, value.glob);
    }
    this.word.below = this.word.text === '' ? value?.below : undefined;
    this.word.unknown = quoted && this.word.unknown !== 'many' ? 'one' : 'many';
    this.text(written);
  }
}

/** A word that the shell neither splits nor matches against files: an assignment's value, or a here-document. */
export function evaluateQuoted(parts: readonly ast.WordPart[], span: Span, context: WordContext): Word {
  const builder = new Builder(span, context);
  for (const part of parts) builder.part(part, true);
  return builder.finish(false);
}

function withHome(word: Word, written: string, { home, giveUp }: WordContext): Word {
  if (!written.startsWith('~')) return word;
  if (!/^~(\/|$)/.test(written)) {
    giveUp(`it names the folder ${written}`, 'files');
    return word;
  }
  return { ...word, text: home + word.text.slice(1), glob: word.glob && escapeGlob(home) + word.glob.slice(1) };
}

/** The arguments that one written word becomes. */
export function evaluate(node: ast.Word, context: WordContext): Word[] {
  const span = context.spanOf(node);
  if (node.parts?.some((part) => part.type === 'BraceExpansion') && !/["'\\$`(]/.test(node.text)) {
    const texts = expand(node.text, { max: MOST_FROM_BRACES + 1 });
    if (texts.length > MOST_FROM_BRACES) context.giveUp('its braces stand for too many words', 'files');
    return texts.map((text) => withHome({ text, span, glob: /[*?[]/.test(text) ? text : undefined }, text, context));
  }
  const builder = new Builder(span, context);
  if (node.parts) for (const part of node.parts) builder.part(part, false);
  else builder.text(node.value);
  const word = builder.finish();
  // Text that is added to a listed file's name, as in `$file/../..`, can point outside the listed folders.
  if (
    word.below &&
    (node.parts?.length !== 1 || (node.parts[0]?.type === 'DoubleQuoted' && node.parts[0].parts.length > 1))
  )
    word.below = undefined;
  return [withHome(word, node.text, context)];
}
