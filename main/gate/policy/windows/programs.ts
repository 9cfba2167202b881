// A program that PowerShell or cmd starts, as the gate knows it from bash.
import type { Span } from '../../../../shared/action.ts';
import type { FileUse } from '../shell/file-use.ts';
import type { Details } from '../shell/line.ts';
import { programOf } from '../shell/options.ts';
import type { Position, Walker } from '../shell/parse.ts';
import { oneOf } from '../shell/pattern-table.ts';
import { literal, type Word } from '../shell/words.ts';
import { asWindowsPowerShellPasses } from './command-line.ts';
import { filesBelow, pathWord } from './files.ts';

/** Windows has programs of these names that do something else. */
const NAMESAKE = oneOf('find sort expand');
const SHELLS = oneOf('bash cmd pwsh powershell');
/** Any other name can be a batch file, as `npm` is, and cmd reads a batch file's arguments as code. */
const NO_BATCH_FILE = oneOf('git gh rg fd jq node python python3 py uv cargo go dotnet docker kubectl curl findstr');
const FINDSTR_FLAGS = /^[-/][belrsixvnmop]+$/i;

const isBatchCode = ({ text, unknown }: Word): boolean =>
  !unknown && (/%\w[^%]*%/.test(text) || (/[&|<>^]/.test(text) && (text.includes('"') || !/\s/.test(text))));

/** `findstr` as `grep`, if its flags only choose how to match. */
function asGrep(name: Word, args: Word[]): Word[] | undefined {
  const flags = args.filter(({ text }) => /^[-/]/.test(text));
  const operands = args.filter((word) => !flags.includes(word));
  const patterns = flags.filter(({ text }) => /^[-/]c:/i.test(text));
  if (!flags.every((word) => patterns.includes(word) || FINDSTR_FLAGS.test(word.text))) return undefined;
  const [pattern] = patterns.length > 0 ? patterns : operands.splice(0, 1);
  const recursive = flags.some(({ text }) => FINDSTR_FLAGS.test(text) && /s/i.test(text));
  const files = operands.map((word) => (recursive ? filesBelow(pathWord(word, undefined)) : pathWord(word, /[*?]/)));
  const words = (...texts: string[]): Word[] => texts.map((text) => literal(text, name.span));
  return pattern && [...words('grep', '-e'), pattern, ...words('--'), ...files];
}

/** On Windows it is the program that matches a pattern against files, if anything does. */
function filesMatched(program: string, args: Word[]): FileUse[] {
  if (program === 'git' || SHELLS.test(program)) return [];
  return args.flatMap((word, index): FileUse[] => {
    const isPattern = /[*?]/.test(word.text) && !/^(-|\w+:\/\/)/.test(word.text);
    const isFilter = /^(-[ge]|--i?glob)$/.test(args[index - 1]?.text ?? '') && program === 'rg';
    return (NAMESAKE.test(program) || isPattern) && !isFilter && !word.unknown
      ? [{ use: 'mention', word: pathWord(word, /[*?]/) }]
      : [];
  });
}

/** The arguments that the program gets, which can depend on PowerShell's version. */
function readingsOf(args: Word[], span: Span): Word[][] {
  if (!args.some(({ text, unknown }) => !unknown && /"|^$|\s.*\\$/s.test(text))) return [args];
  const texts = asWindowsPowerShellPasses(args.map(({ text }) => text));
  return [args, texts.map((text) => args.find((word) => word.text === text) ?? literal(text, span))];
}

export function runProgram(walker: Walker, words: Word[], span: Span, at: Position, details: Details = {}): void {
  const [typed, ...args] = words;
  if (!typed) return;
  const path = typed.text.replaceAll('\\', '/');
  // A script by a bare name is a shim on the PATH.
  const ending = path.includes('/') ? /\.(exe|cmd|bat)$/i : /\.(exe|cmd|bat|ps1)$/i;
  const name = { ...typed, text: path.replace(ending, '') };
  const program = programOf([name]).toLowerCase();
  const { windows } = walker.paths;
  const quotesLoosely = windows && at.shell === 'powershell';
  if (quotesLoosely && !NO_BATCH_FILE.test(program) && !SHELLS.test(program) && args.some(isBatchCode))
    walker.giveUp(`${program} may be a batch file, to which its arguments are code`, 'commands');
  if (args.some(({ text }) => text === '--%')) walker.giveUp('it holds --%', 'commands');

  for (const given of quotesLoosely ? readingsOf(args, span) : [args]) {
    const grep = program === 'findstr' && !path.includes('/') ? asGrep(name, given) : undefined;
    const finds = program === 'where' && !path.includes('/') && given.every(({ text }) => /^[\w.-]+$/.test(text));
    const command = grep ?? [finds ? literal('which', name.span) : name, ...given];
    // No program changes the shell that starts it, whatever bash's builtin of that name does.
    const apart = { ...at, scope: at.scope.copy() };
    walker.invoke(command, [], span, apart, {
      ...details,
      effect: windows && NAMESAKE.test(program) ? 'unlisted' : undefined,
      spellings: [typed, name].map((each) => [each, ...given]),
      alsoUses: windows && !grep ? filesMatched(program, given) : [],
    });
  }
}
