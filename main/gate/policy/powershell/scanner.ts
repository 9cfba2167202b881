// PowerShell's smallest pieces: blanks, comments, variables, strings and bare words.
import type { Expression, Statement } from './syntax.ts';

// PowerShell takes typographic quotes for plain ones.
const SINGLE = /['\u2018-\u201B]/;
const DOUBLE = /["\u201C-\u201E]/;
const BLANKS = /(?:[ \t]+|`\r?\n|<#[^]*?#>|#[^\r\n]*)/y;
const VARIABLE = /\$(?:\{([^{}`]+)\}|([$^?])|((?:[\p{L}\p{Nd}_?]|:(?!:))+))/uy;
const ENDS_WORD = /[ \t\r\n&(),;{|}]|$/y;
/** Outside quotes, each of these means something that depends on its place or on PowerShell's version. */
const UNCERTAIN = /[<>\u2013-\u2015\p{Z}\p{Cc}]/u;
const ESCAPES: Record<string, string> = { 0: '\0', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Thrown at what is not PowerShell, and at what is but has no place in this grammar. */
export class NotUnderstood extends Error {}

export abstract class Scanner {
  protected readonly source: string;
  protected at = 0;

  constructor(source: string) {
    this.source = source;
  }

  /** The statements up to and including this closing bracket. */
  protected abstract statementsUntil(closer: string): Statement[];

  protected fail(): never {
    const rest = this.source.slice(this.at, this.at + 30).split(/[\r\n]/, 1)[0];
    throw new NotUnderstood(rest ? `at ${rest}` : 'at the end of a line');
  }

  /** Each pattern is sticky. */
  protected peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source);
  }

  protected take(wanted: RegExp | string): string | undefined {
    const found =
      typeof wanted === 'string'
        ? this.source.startsWith(wanted, this.at)
          ? wanted
          : undefined
        : this.peek(wanted)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  protected expect(wanted: RegExp | string): string {
    return this.take(wanted) ?? this.fail();
  }

  protected skipBlanks(): void {
    // `#requires` looks like a comment, and loads modules.
    while (!this.peek(/#requires/iy) && this.take(BLANKS));
    if (this.peek(/#/y)) this.fail();
  }

  protected skipLines(): void {
    do this.skipBlanks();
    while (this.take(/[\r\n]+/y));
  }

  protected get atWordEnd(): boolean {
    return this.peek(ENDS_WORD) !== null;
  }

  protected variable(): Expression | undefined {
    const start = this.at;
    const found = this.peek(VARIABLE);
    if (!found) return this.peek(/\$\{/y) ? this.fail() : undefined;
    this.at += found[0].length;
    return { type: 'variable', name: (found[1] ?? found[2] ?? found[3] ?? '').toLowerCase(), start, end: this.at };
  }

  protected string(): Expression | undefined {
    const start = this.at;
    const parts: Expression[] = [];
    return this.#hereString(parts) || this.#quoted(parts) ? this.#joined(parts, start) : undefined;
  }

  /** An argument or a command's name that does not start with a quote. It can hold quotes and variables. */
  protected bareWord(): Expression {
    const start = this.at;
    const parts: Expression[] = [];
    let bare = true;
    while (!this.atWordEnd) {
      if (this.#quoted(parts)) bare = false;
      else if (UNCERTAIN.test(this.#next) || this.peek(/`([\r\n]|$)/y)) this.fail();
      else this.#piece(parts);
    }
    return this.at === start ? this.fail() : this.#joined(parts, start, bare);
  }

  get #next(): string {
    return this.source[this.at] ?? this.fail();
  }

  #joined(parts: Expression[], start: number, bare = false): Expression {
    const [first, second] = parts;
    const span = { start, end: this.at, bare };
    if (second || (first && first.type !== 'text')) return { type: 'template', parts, ...span };
    return { type: 'text', value: first?.value ?? '', ...span };
  }

  #add(parts: Expression[], value: string, length = value.length): void {
    const last = parts.at(-1);
    if (last?.type === 'text') last.value += value;
    else parts.push({ type: 'text', value, start: this.at, end: this.at + length });
    this.at += length;
  }

  /** One character, escape, variable or `$( )` of text in which these count. */
  #piece(parts: Expression[]): void {
    const next = this.#next;
    if (next === '`') {
      const escaped = this.source[this.at + 1] ?? this.fail();
      // Windows PowerShell has neither of these escapes.
      if (escaped === 'e' || escaped === 'u') this.fail();
      return this.#add(parts, ESCAPES[escaped] ?? escaped, 2);
    }
    const inner = next === '$' ? (this.#subexpression() ?? this.variable()) : undefined;
    if (inner) parts.push(inner);
    else this.#add(parts, next);
  }

  #subexpression(): Expression | undefined {
    const start = this.at;
    if (!this.take('$(')) return undefined;
    const body = this.statementsUntil(')');
    // In text, PowerShell finds the end by counting brackets, quoted or not, and drops one of two adjacent quotes.
    const code = this.source.slice(start + 2, this.at - 1);
    let depth = 0;
    const balanced = [...code.matchAll(/[()]/g)].every(([bracket]) => (depth += bracket === '(' ? 1 : -1) >= 0);
    if (!balanced || depth > 0 || /[`"\u201C-\u201E]["\u201C-\u201E]/.test(code)) this.fail();
    return { type: 'group', body, start, end: this.at };
  }

  #quoted(parts: Expression[]): boolean {
    const quote = [SINGLE, DOUBLE].find((each) => each.test(this.source[this.at] ?? ''));
    if (!quote) return false;
    for (this.at++; ;) {
      if (quote.test(this.#next)) {
        this.at++;
        if (!quote.test(this.source[this.at] ?? '')) return true;
        this.#add(parts, this.#next);
      } else if (quote === DOUBLE) this.#piece(parts);
      else this.#add(parts, this.#next);
    }
  }

  #hereString(parts: Expression[]): boolean {
    const opener = this.take(/@['"][ \t]*\r?\n/y);
    if (!opener) return false;
    const expands = opener[1] === '"';
    const closer = expands ? /(?:\r\n?|\n)["\u201C-\u201E]@/g : /(?:\r\n?|\n)['\u2018-\u201B]@/g;
    closer.lastIndex = this.at - 1;
    const end = closer.exec(this.source)?.index ?? this.fail();
    if (!expands) this.#add(parts, this.source.slice(this.at, Math.max(end, this.at)));
    const from = this.at;
    while (this.at < end) this.#piece(parts);
    if (this.at > Math.max(end, from)) this.fail();
    this.at = closer.lastIndex;
    return true;
  }
}
