// Reads the expression of a `find` command, be it GNU's, BSD's or bfs, which Claude Code runs under that name.
import { oneOf } from './pattern-table.ts';
import type { Word } from './words.ts';

export const FIND_RUNS = /^-(exec|execdir|ok|okdir)$/;
export const FIND_DELETES = /^-(delete|rm)$/;
export const FIND_WRITES = /^-(fls|fprint[0f]?)$/;

/** Tests that take one value, and that most files fail. */
const SELECTS = oneOf(
  '-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -size -perm -user -group -uid -gid',
  '-mtime -mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -newermt -newerct -newerat -links -inum -samefile',
);
const VALUED = oneOf('-type -xtype -maxdepth -mindepth -regextype -fstype -printf');
const PLAIN = oneOf(
  '-H -P -E -depth -xdev -mount -daystart -noleaf -nowarn -true -false -prune -quit',
  '-empty -readable -writable -executable -nouser -nogroup -print -print0 -ls',
);
const PRINTS = oneOf('-print -print0 -printf -ls');
const DEEPEST = 50;

/** What is known of every file that gets to one point of the expression. */
interface Bound {
  /** It has one of these names. Empty if it can have any. */
  names: string[];
  /** It has passed a test that most files fail. */
  selected: boolean;
}

const ANY_FILE: Bound = { names: [], selected: false };

const either = (bounds: Bound[]): Bound => ({
  names: bounds.every(({ names }) => names.length > 0) ? [...new Set(bounds.flatMap(({ names }) => names))] : [],
  selected: bounds.every(({ selected }) => selected),
});

export class FindCommand {
  readonly folders: string[] = [];
  /** The primaries and options that are not known to be harmless. What `-exec` runs is judged by itself. */
  readonly unlisted: string[] = [];
  /** The files that it prints or acts on. */
  readonly bound: Bound;
  readonly #args: string[];
  readonly #acted: Bound[] = [];
  #at = 0;

  constructor(words: Word[]) {
    this.#args = words.slice(1).map(({ text }) => text);
    const whole = this.#alternatives(ANY_FILE, 0);
    const understood = this.unlisted.every((text) => FIND_DELETES.test(text));
    this.bound = understood ? either(this.#acted.length > 0 ? this.#acted : [whole]) : ANY_FILE;
    if (this.folders.length === 0) this.folders.push('.');
  }

  #alternatives(start: Bound, depth: number): Bound {
    const branches: Bound[] = [];
    let bound = start;
    for (let text = this.#next(); text !== undefined && !(text === ')' && depth > 0); text = this.#next()) {
      if (/^(-o|-or|,)$/.test(text)) {
        branches.push(bound);
        bound = start;
      } else if (!/^-(a|and)$/.test(text)) bound = this.#term(text, bound, depth);
    }
    return either([...branches, bound]);
  }

  #term(text: string, bound: Bound, depth: number): Bound {
    if (depth > DEEPEST) this.unlisted.push(text);
    else if (text === '(') return this.#alternatives(bound, depth + 1);
    else if (text === '!' || text === '-not') this.#term(this.#next() ?? '-true', bound, depth + 1);
    else if (SELECTS.test(text)) {
      const value = this.#next() ?? '*';
      if (/^(\.\/)?\.?\*+$/.test(value)) return bound;
      return { names: text === '-name' && bound.names.length === 0 ? [value] : bound.names, selected: true };
    } else if (text === '-empty') return { ...bound, selected: true };
    else this.#other(text, bound);
    return bound;
  }

  #other(text: string, bound: Bound): void {
    if (PRINTS.test(text) || FIND_RUNS.test(text) || FIND_DELETES.test(text)) this.#acted.push(bound);
    if (FIND_RUNS.test(text)) this.#skipCommand();
    else if (VALUED.test(text)) this.#next();
    // bfs takes a folder anywhere in the expression.
    else if (!text.startsWith('-')) this.folders.push(text);
    else if (!PLAIN.test(text)) this.unlisted.push(text);
  }

  #skipCommand(): void {
    for (let last = '', text = this.#next(); text !== undefined; last = text, text = this.#next())
      if (text === ';' || (text === '+' && last === '{}')) return;
  }

  #next(): string | undefined {
    return this.#args[this.#at++];
  }
}

/** The files that a `find` command can match. */
export function foundBy(words: Word[]): NonNullable<Word['below']> {
  const { folders, bound } = new FindCommand(words);
  return { folders, ...bound, visibleOnly: false };
}
