// Finds the command inside a wrapper that no table lists, as in `chronic git push` or `with-lock db -- rm -rf data`.
import { isHazardousProgram } from './hazardous-commands.ts';
import { programOf } from './options.ts';
import { oneOf } from './pattern-table.ts';
import { isKnownProgram, SERVICE_CLIENT } from './programs.ts';
import type { Word } from './words.ts';

/** A wrapper's own arguments are few. */
const MOST_OWN_WORDS = 8;
const STARTS_OTHERS = oneOf('sudo doas npx bunx uvx timeout nohup nice time');
/** As an argument, these are far more often a subcommand or a plain word than a program. */
const PLAIN_WORDS = oneOf(
  'set unset export install test [ . source read type help open true false exit command file date task patch next',
  'env diff sort stat tree head tail column expand bundle hub op',
);
const CODE_FLAG = /^(-[a-z]?c|-x|--(command|cmd|run|exec))$/;
/** Any of their arguments can be a command line. */
const TAKES_LINES = oneOf('tmux screen hyperfine concurrently parallel entr');

const nameOf = (word: Word): string => programOf([word]);

function isProgram(word: Word): boolean {
  const name = nameOf(word);
  const isName = !word.text.includes('/') || /\/s?bin\/[^/]+$/.test(word.text);
  return (
    isName && !PLAIN_WORDS.test(name) && (isKnownProgram(name) || STARTS_OTHERS.test(name) || isHazardousProgram(name))
  );
}

function isCommandLine(word: Word): boolean {
  const first = /^\s*(\S{1,100})\s+\S/.exec(word.text)?.[1];
  return first !== undefined && isProgram({ ...word, text: first });
}

/** The command or the shell code that a program seems to be given to run. */
export function guessInner(words: Word[]): { commands?: Word[][]; script?: Word } | undefined {
  const program = programOf(words);
  const dashes = words.findIndex(({ text }) => text === '--');
  const afterDashes = dashes > 0 ? words.slice(dashes + 1) : [];
  if (isKnownProgram(program) && !SERVICE_CLIENT.test(program)) return undefined;
  const own = SERVICE_CLIENT.test(program) ? [] : words.slice(0, dashes > 0 ? dashes : MOST_OWN_WORDS + 2);
  const start = own.findIndex((word, index) => index > 0 && isProgram(word));
  // Before `--`, a program's name can be the value of a flag, unless what follows is plainly its own arguments.
  if (afterDashes[0] && (isProgram(afterDashes[0]) || (start < 0 && /^\w[\w.-]*$/.test(afterDashes[0].text))))
    return { commands: [afterDashes] };
  if (start > 0) return { commands: [words.slice(start)] };

  const lines = own.filter(
    (word, index) =>
      index > 0 &&
      (index === 1 || TAKES_LINES.test(program) || CODE_FLAG.test(own[index - 1]?.text ?? '')) &&
      isCommandLine(word),
  );
  return lines[0] && { script: { ...lines[0], text: lines.map(({ text }) => text).join('\n') } };
}
