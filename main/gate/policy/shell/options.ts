import { isInWindowsFolder } from '../../../common/windows-folders.ts';
import type { Word } from './words.ts';

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
/** The program's name without its folder, which hazards and deny rules match: `/bin/rm` is `rm`. */
export const programOf = (words: Word[]): string =>
  (words[0]?.text.split(/[/\\]/).findLast(Boolean) ?? '').replace(/\.exe$/i, '');

/** True for `ls` and `/usr/bin/ls`. False for `./ls`, which could be any program. */
export function isSystemProgram(words: Word[]): boolean {
  const path = words[0]?.text ?? '';
  return !/[/\\]|:./.test(path) || SYSTEM_FOLDER.test(path) || isInWindowsFolder(path);
}

/** `letters('ab')` is `-a -b`. */
export const letters = (all: string): string => all.replace(/./g, ' -$&').trim();

const namesIn = (list: string): Set<string> => new Set(list.split(/\s+/));

/** A command's arguments, read the way most programs read them. */
export class Options {
  readonly flags: { name: string; value?: Word }[] = [];
  readonly operands: Word[] = [];

  /** `valued` lists the flags that take a value. With `stopAtOperand`, the first operand ends the flags. */
  constructor(args: Word[], valued = '', stopAtOperand = false) {
    const takesValue = namesIn(valued);
    // Reversed, so that taking the next word does not move all the others.
    const rest = args.toReversed();
    const takeRest = (): void =>
      rest
        .splice(0)
        .reverse()
        .forEach((word) => this.operands.push(word));
    for (let word = rest.pop(); word; word = rest.pop()) {
      const { text } = word;
      const tail = (from: number): Word => ({ ...word, text: text.slice(from), glob: undefined });
      if (text === '--') {
        this.flags.push({ name: text });
        takeRest();
      } else if (text.startsWith('--')) {
        const equals = text.indexOf('=');
        if (equals > 0) this.flags.push({ name: text.slice(0, equals), value: tail(equals + 1) });
        else this.flags.push({ name: text, value: takesValue.has(text) ? rest.pop() : undefined });
      } else if (/^-./.test(text)) {
        const seen = new Set<string>();
        for (let at = 1; at < text.length; at++) {
          const name = `-${text[at]}`;
          if (takesValue.has(name)) {
            this.flags.push({ name, value: at + 1 < text.length ? tail(at + 1) : rest.pop() });
            break;
          }
          if (!seen.has(name)) this.flags.push({ name });
          seen.add(name);
        }
      } else {
        this.operands.push(word);
        if (stopAtOperand) takeRest();
      }
    }
  }

  /** Whether one of these flags is given, and not taken back by a later `--no-…`. */
  isOn(short: string, long: string): boolean {
    const last = (names: string[]): number =>
      this.flags.findLastIndex(({ name }) =>
        names.some((flag) => flag === name || (name.length > 2 && flag.startsWith(name))),
      );
    return last([short, long]) > last([`--no-${long.slice(2)}`]);
  }

  /** Long flags can be abbreviated, so `--har` counts as `--hard`. */
  has(names: string): boolean {
    const wanted = names.split(' ');
    return this.flags.some(({ name }) =>
      wanted.some((flag) => flag === name || (name.length > 2 && flag.startsWith(name))),
    );
  }

  only(names: string): boolean {
    const allowed = namesIn(names);
    return this.flags.every(({ name }) => allowed.has(name));
  }

  values(names: string): Word[] {
    const wanted = namesIn(names);
    return this.flags.flatMap(({ name, value }) => (value && wanted.has(name) ? [value] : []));
  }

  get texts(): string[] {
    return this.operands.map(({ text }) => text);
  }
}

/** Splits `git -C app log -5` into git's own options, the subcommand and the subcommand's arguments. */
export function splitGit(words: Word[]): { global: Options; subcommand: string; args: Word[] } {
  const global = new Options(words.slice(1), '-C -c --git-dir --work-tree --namespace --config-env', true);
  return { global, subcommand: global.texts[0] ?? '', args: global.operands.slice(1) };
}
