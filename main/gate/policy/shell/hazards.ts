import type { RiskReason } from '../../../../shared/action.ts';
import { gitHazard } from './git-hazards.ts';
import { DESTRUCTIVE_QUERIES, HAZARDOUS_COMMANDS } from './hazardous-commands.ts';
import type { Invocation } from './line.ts';
import { Options, programOf } from './options.ts';
import { matchesAny } from './pattern-table.ts';
import { DATABASE_CLIENT, INTERPRETER, SHELL, TASK_RUNNER } from './programs.ts';
import { valuedFlagsOf } from './valued-flags.ts';
import { WINDOWS_HAZARDS } from './windows-hazards.ts';
import type { Word } from './words.ts';

export const SECRET_WORD = /secret|token|passw(or)?d|credential|api_?-?key|private_?key|access_?key|_key\b|_pat\b/i;
export const DOWNLOADER =
  /^(curl|wget|fetch|http|https|aria2c|irm|iwr|Invoke-(WebRequest|RestMethod)|Start-BitsTransfer|certutil|bitsadmin)$/i;
export const DESTRUCTIVE_SQL = new RegExp(DESTRUCTIVE_QUERIES.map(([, { source }]) => source).join('|'), 'i');

const MOST_FEEDERS = 8;
const DRY_RUN = / (--dry-run(=client|=server)?|--dryrun|--help)( |$)/;
const NOT_DRY = / (--no-dry-?run|--dry-?run[= ](false|none|0))( |$)/;
const DELETING_CODE = /rmtree|rm_rf|remove_dir|rimraf|\brm(dir)?(Sync)?\([^)]{0,300}recursive|\brm -\w{0,9}r/;

type Hazard = Pick<RiskReason, 'level' | 'text'>;
const high = (text: string): Hazard => ({ level: 'high', text });

/** True for a shell, and for an interpreter that takes its code from a pipe or a substitution. */
function runsItsInput({ words }: Invocation): boolean {
  const program = programOf(words);
  if (SHELL.test(program) || /^(eval|source|\.|fish|pwsh|powershell|cmd|iex|Invoke-Expression)$/.test(program))
    return true;
  const options = new Options(words.slice(1), valuedFlagsOf(program), true);
  const substituted = words.some(({ text, unknown }) => text === '/dev/stdin' || (unknown && /^(\$\(|`)/.test(text)));
  return (
    INTERPRETER.test(program) &&
    (substituted || (!options.has('-c -e -m -p -r --eval') && (options.texts[0] ?? '-') === '-'))
  );
}

/** The command as the table's patterns see it. Blanks inside an argument become `_`, so that it stays one word. */
function lineOf(program: string, words: Word[]): string {
  const args = words.slice(1, 200).map(({ text }) => text.slice(0, 300).replace(/\s+/g, '_'));
  return [program, ...args].join(' ').slice(0, 2000);
}

/** The same with each short flag apart from the next and from its value: `-sXDELETE` is `-s -X DELETE`. */
function spelledOut(program: string, words: Word[]): string {
  const valued = valuedFlagsOf(program);
  const apart = (word: Word): Word[] =>
    valued && /^-[a-z]./i.test(word.text)
      ? new Options([word], valued).flags.flatMap(({ name, value }) => [
          { ...word, text: name },
          ...(value ? [value] : []),
        ])
      : [word];
  return lineOf(program, words.slice(0, 200).flatMap(apart));
}

/** Whether the command only says what it would do. As the value of another flag, `--help` asks for nothing. */
export function isDryRun(words: Word[]): boolean {
  const program = programOf(words);
  const { flags } = new Options(words.slice(1), valuedFlagsOf(program));
  if (program === 'goreleaser' && flags.some(({ name }) => name === '--snapshot')) return true;
  const end = flags.findIndex(({ name }) => name === '--');
  const own = (end < 0 ? flags : flags.slice(0, end)).map(
    ({ name, value }) => ` ${name}${value ? `=${value.text}` : ''}`,
  );
  // A task runner hands what follows `--` to the task.
  const handed = TASK_RUNNER.test(program) && DRY_RUN.test(lineOf(program, words));
  return (handed || own.some((flag) => DRY_RUN.test(flag))) && !NOT_DRY.test(lineOf(program, words));
}

/** All the text that could be code for the program: its arguments, the commands that feed it, and here-documents. */
export function codeOf({ fedBy, input }: Invocation, words: Word[]): string {
  const fed = fedBy
    .slice(-MOST_FEEDERS)
    .flatMap((feeder) => [...feeder.words, ...(feeder.input ? [feeder.input] : [])]);
  return [...words, ...fed, ...(input ? [input] : [])].map(({ text }) => text).join(' ');
}

function secretVariable({ assignments, input }: Invocation, words: Word[]): string | undefined {
  return [...words, ...assignments, ...(input ? [input] : [])]
    .flatMap(({ variables = [] }) => variables)
    .find((name) => SECRET_WORD.test(name) && name === name.toUpperCase());
}

function listedHazards(program: string, words: Word[]): string[] {
  if (isDryRun(words)) return [];
  const lines = [...new Set([lineOf(program, words), spelledOut(program, words)])];
  return [...HAZARDOUS_COMMANDS, ...WINDOWS_HAZARDS]
    .filter(({ rows }) => lines.some((line) => matchesAny(rows, line)))
    .map(({ text }) => text);
}

function destroysData(program: string, code: string): boolean {
  // In a general language, `.drop(` and `.remove(` are mostly methods of lists and data frames.
  if (INTERPRETER.test(program)) return DESTRUCTIVE_SQL.test(code.replace(/\.(drop|remove)\(/g, ''));
  return DATABASE_CLIENT.test(program) && DESTRUCTIVE_SQL.test(code);
}

/** What is dangerous about a command, whichever files it names. `words` have their file patterns expanded. */
export function commandHazards(invocation: Invocation, words: Word[]): Hazard[] {
  // `npx vercel@latest` runs `vercel`.
  const program = programOf(words).replace(/(?<=.)@.*/, '');
  const line = lineOf(program, words);
  const code = INTERPRETER.test(program) || DATABASE_CLIENT.test(program) ? codeOf(invocation, words) : '';
  const secret = secretVariable(invocation, words);
  const found = [
    ...(program === 'git' ? [gitHazard(words, invocation.cwds)] : listedHazards(program, words)),
    secret && !/^(test|\[)$/.test(program) && `Uses the secret in $${secret}.`,
    program === 'printenv' && SECRET_WORD.test(line) && 'Prints a secret.',
    destroysData(program, code) && 'Destroys data in a database.',
    INTERPRETER.test(program) && DELETING_CODE.test(code) && 'Its code deletes folders and everything in them.',
  ].flatMap((text) => (text ? [high(text)] : []));
  const downloaded =
    runsItsInput(invocation) && invocation.fedBy.some((feeder) => DOWNLOADER.test(programOf(feeder.words)));
  return downloaded ? [{ level: 'critical', text: 'Runs whatever the download contains.' }, ...found] : found;
}
