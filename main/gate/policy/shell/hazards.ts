import type { RiskReason } from '../../../../shared/action.ts';
import { INTERPRETER } from './file-use.ts';
import { gitHazard } from './git-hazards.ts';
import { DESTRUCTIVE_QUERIES, HAZARDOUS_COMMANDS } from './hazardous-commands.ts';
import type { Invocation } from './line.ts';
import { Options, programOf } from './options.ts';
import { matchesAny, oneOf } from './pattern-table.ts';
import type { Word } from './words.ts';
import { SHELL } from './wrappers.ts';

export const SECRET_WORD = /secret|token|passw(or)?d|credential|api_?-?key|private_?key|access_?key|_key\b|_pat\b/i;
export const DOWNLOADER = /^(curl|wget|fetch|http|https|aria2c)$/;
export const DESTRUCTIVE_SQL = new RegExp(DESTRUCTIVE_QUERIES.map(([, { source }]) => source).join('|'), 'i');

const DATABASE_CLIENT = oneOf(
  'psql pgcli mysql mariadb sqlite3 duckdb mongo mongosh redis-cli valkey-cli clickhouse clickhouse-client',
  'cqlsh sqlcmd snowsql bq cockroach rails wrangler supabase turso prisma manage.py',
);
const DRY_RUN = / (--dry-run(=client|=server)?|--dryrun|--help|--snapshot)( |$)/;
const DELETING_CODE = /rmtree|rm_rf|remove_dir|rimraf|\brm(dir)?(Sync)?\([^)]*recursive|\brm -\w*r/;

type Hazard = Pick<RiskReason, 'level' | 'text'>;
const high = (text: string): Hazard => ({ level: 'high', text });

/** True for a shell, and for an interpreter that takes its code from a pipe or a substitution. */
function runsItsInput({ words }: Invocation): boolean {
  const program = programOf(words);
  if (SHELL.test(program) || /^(eval|source|\.|fish|pwsh|iex)$/.test(program)) return true;
  const options = new Options(words.slice(1), '', true);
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

/** All the text that could be code for the program: its arguments, the commands that feed it, and here-documents. */
function codeOf({ fedBy, input }: Invocation, words: Word[]): string {
  const fed = fedBy.flatMap((feeder) => [...feeder.words, ...(feeder.input ? [feeder.input] : [])]);
  return [...words, ...fed, ...(input ? [input] : [])].map(({ text }) => text).join(' ');
}

function secretVariable({ assignments, input }: Invocation, words: Word[]): string | undefined {
  return [...words, ...assignments, ...(input ? [input] : [])]
    .flatMap(({ variables = [] }) => variables)
    .find((name) => SECRET_WORD.test(name) && name === name.toUpperCase());
}

function listedHazards(line: string): string[] {
  if (DRY_RUN.test(line)) return [];
  return HAZARDOUS_COMMANDS.filter(({ rows }) => matchesAny(rows, line)).map(({ text }) => text);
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
  const code = codeOf(invocation, words);
  const secret = secretVariable(invocation, words);
  const found = [
    ...(program === 'git' ? [gitHazard(words, invocation.cwds)] : listedHazards(line)),
    secret && !/^(test|\[)$/.test(program) && `Uses the secret in $${secret}.`,
    program === 'printenv' && SECRET_WORD.test(line) && 'Prints a secret.',
    destroysData(program, code) && 'Destroys data in a database.',
    INTERPRETER.test(program) && DELETING_CODE.test(code) && 'Its code deletes folders and everything in them.',
  ].flatMap((text) => (text ? [high(text)] : []));
  const downloaded =
    runsItsInput(invocation) && invocation.fedBy.some((feeder) => DOWNLOADER.test(programOf(feeder.words)));
  return downloaded ? [{ level: 'critical', text: 'Runs whatever the download contains.' }, ...found] : found;
}
