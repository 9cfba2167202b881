import { split } from 'shlex';
import { expandHome } from '../../../common/paths.ts';

/** Stands between words, so that one word with a space in it never passes for two. */
const GAP = '\0';
const LITERAL_STAR = '\uE000';

function wordsOf(pattern: string): string[] {
  try {
    return split(pattern);
  } catch {
    // Claude Code saves prefixes that end inside a quote.
    return pattern.replace(/["']/g, '').split(/\s+/).filter(Boolean);
  }
}

/** Whether `text` is the pieces in order, with anything between them. It never backtracks. */
export function fits(pieces: string[], text: string): boolean {
  const [first = '', ...rest] = pieces;
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) at = at < 0 || !text.includes(piece, at) ? -1 : text.indexOf(piece, at) + piece.length;
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}

/** The pattern of a `Bash(…)` rule: words, in which `*` stands for anything and `\*` for a star. */
export class CommandPattern {
  /** Its first words that hold no wildcard. */
  readonly lead: string[];
  readonly exact: boolean;
  readonly #forms: string[][];
  readonly #wholeLine: string[];

  /** In a pattern `forPowerShell`, a backslash is a separator of paths, as it is in the line. */
  constructor(written: string, home: string, forPowerShell = false) {
    const olderStyle = written.endsWith(':*');
    const pattern = (olderStyle ? `${written.slice(0, -2)} *` : written).replaceAll('\\*', LITERAL_STAR);
    const words = wordsOf(forPowerShell ? pattern.replaceAll('\\', '/') : pattern).map((word) =>
      expandHome(word, home),
    );
    const piecesOf = (text: string): string[] => text.split('*').map((piece) => piece.replaceAll(LITERAL_STAR, '*'));
    const stem = words.length > 1 && words.at(-1) === '*' ? words.slice(0, -1).join(GAP) : undefined;
    const forms = [words.join(GAP), ...(stem === undefined ? [] : olderStyle ? [stem, `${stem}:*`] : [stem])];
    const wild = words.findIndex((word) => word.includes('*'));
    this.#forms = forms.map(piecesOf);
    this.#wholeLine = piecesOf(pattern.replace(/ \*$/, '*'));
    this.exact = wild < 0;
    this.lead = words
      .slice(0, wild < 0 ? undefined : Math.max(0, olderStyle ? Math.min(wild, words.length - 2) : wild))
      .map((word) => word.replaceAll(LITERAL_STAR, '*'));
  }

  matches(words: string[]): boolean {
    const text = words.join(GAP);
    return this.#forms.some((pieces) => fits(pieces, text));
  }

  /** Whether it might match a command of which only these first words are known. */
  couldMatch(known: string[]): boolean {
    const start = known.join(GAP) + GAP;
    return this.#forms.some(
      ([first = '', ...rest]) => first.startsWith(start) || (rest.length > 0 && start.startsWith(first)),
    );
  }

  /** For a pattern that spans several commands, such as `curl * | sh`. */
  matchesLine(line: string): boolean {
    return (this.exact || /[|;&>]/.test(this.#wholeLine.join(''))) && fits(this.#wholeLine, line.trim());
  }
}
