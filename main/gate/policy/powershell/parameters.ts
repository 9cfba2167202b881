// Which argument of a cmdlet is which parameter.
import type { Span } from '../../../../shared/action.ts';
import { literal, type Word } from '../shell/words.ts';
import { asArguments, type Value } from './values.ts';

/** An argument after its evaluation: `-Name`, a value, or both as in `-Name:value`. */
export interface Argument {
  name?: string;
  value?: Value;
  span: Span;
}

/** Lists of names, each with its aliases after a `|`. A parameter that is not listed is not understood. */
export interface Signature {
  positional?: string;
  valued?: string;
  switches?: string;
}

const COMMON: Signature = {
  valued: 'ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga',
  switches: 'Verbose|vb Confirm|cf WhatIf|wi',
};

interface Declared {
  name: string;
  spellings: string[];
  isSwitch: boolean;
}

const declaredIn = ({ positional = '', valued = '', switches = '' }: Signature): Declared[] =>
  [`${positional} ${valued}`, switches].flatMap((list, index) =>
    (list.match(/\S+/g) ?? []).map((entry) => ({
      name: entry.replace(/\|.*/, ''),
      spellings: entry.toLowerCase().split('|'),
      isSwitch: index === 1,
    })),
  );

/** Any start of a name will do that fits one parameter alone. The cmdlet's own come before the common ones. */
export function parameterNamed(signature: Signature, typed: string): Declared | undefined {
  const given = typed.toLowerCase();
  const own = declaredIn(signature);
  const common = declaredIn(COMMON);
  const exact = [...own, ...common].find(({ spellings }) => spellings.includes(given));
  const starting = (all: Declared[]): Declared[] =>
    all.filter(({ spellings }) => spellings.some((spelling) => spelling.startsWith(given)));
  const found = starting(own).length > 0 || given.length < 4 ? starting(own) : starting(common);
  return exact ?? (found.length === 1 ? found[0] : undefined);
}

export class Bound {
  /** The first argument that fits no parameter. */
  stray?: string;
  readonly #values = new Map<string, Value>();
  readonly #switches = new Set<string>();

  constructor(signature: Signature, args: Argument[]) {
    const loose: Value[] = [];
    for (let at = 0; at < args.length; at++) {
      const { name, value } = args[at] ?? {};
      const parameter = name === undefined ? undefined : parameterNamed(signature, name);
      if (name === undefined && value) loose.push(value);
      else if (!parameter || this.has(parameter.name)) this.stray ??= `-${name}`;
      else if (parameter.isSwitch) {
        if (value?.words[0]?.text !== 'False') this.#switches.add(parameter.name);
      } else {
        const given = value ?? (args[at + 1]?.name === undefined ? args[++at]?.value : undefined);
        if (given) this.#values.set(parameter.name, given);
        else this.stray ??= `-${name}`;
      }
    }
    const open = declaredIn({ positional: signature.positional })
      .map(({ name }) => name)
      .filter((name) => !this.has(name) && !(/^(File)?Path$/.test(name) && this.has('LiteralPath')));
    for (const [index, value] of loose.entries()) {
      const name = open[index];
      if (name) this.#values.set(name, value);
      else this.stray ??= value.words[0]?.text ?? '$null';
    }
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.#values.has(name) || this.#switches.has(name));
  }

  words(...names: string[]): Word[] {
    return names.flatMap((name) => {
      const value = this.#values.get(name);
      return value ? asArguments(value) : [];
    });
  }

  /** The arguments in one order and with whole names, however they were typed: switches, paths, and the rest. */
  inFull(span: Span): Word[] {
    const named = (name: string): Word => literal(`-${name}`, span);
    const first = [...this.#values.keys()].filter((name) => /^((Literal|File)?Path|Uri)$/.test(name));
    const rest = [...this.#values.keys()].filter((name) => !first.includes(name));
    return [
      ...[...this.#switches].sort().reverse().map(named),
      ...this.words(...first),
      ...rest.flatMap((name) => [named(name), ...this.words(name)]),
    ];
  }
}
