// The built-in list: commands that change nothing and run nothing. The files that they read are checked separately.
import { FindCommand } from './find.ts';
import { isGitRead } from './git-reads.ts';
import type { Invocation } from './line.ts';
import { isSystemProgram, programOf } from './options.ts';
import { matchesAny, oneOf, type PatternRow } from './pattern-table.ts';
import { hasOnlyListedFlags, readerNamed, readerOptions } from './readers.ts';
import type { Word } from './words.ts';

/** Assignments that cannot make a program run other code. */
export const SAFE_ASSIGNMENTS: PatternRow[] = [
  ['CI=1', /^(CI|PORT)=/],
  ['LC_ALL=C', /^(TZ|LANG|LANGUAGE|LC_\w+)=/],
  ['NO_COLOR=1', /^(TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR)=/],
  ['DEBUG=app', /^(DEBUG|VERBOSE|LOG_LEVEL|RUST_(LOG|BACKTRACE))=/],
  ['CART_DEBUG=1', /^\w+_(DEBUG|VERBOSE|TRACE|TIMEOUT|SEED|THREADS|WORKERS|JOBS|CACHE)=(\d+|true|false)$/],
  ['NODE_ENV=test', /^(NODE|RAILS|RACK|APP|MIX|FLASK)_ENV=/],
  ['GOOS=linux', /^(GOOS|GOARCH|CGO_ENABLED)=/],
  ['PYTHONUNBUFFERED=1', /^PYTHON(UNBUFFERED|DONTWRITEBYTECODE|HASHSEED)=/],
  ['GIT_PAGER=cat', /^(GIT_)?PAGER=(cat)?$/],
];
// A lower-case variable is normally the script's own. The exceptions change how zsh behaves (`path` sets `PATH`) or
// are read by other programs (`https_proxy`).
const LOCAL_VARIABLE = /^(?!(\w*path|\w+_proxy|npm_config\w*|histchars|auto_resume|argv)=)[a-z_][a-z_\d]*=/;
/** Variables that hold no secret, so a command may print them. */
const PUBLIC_VARIABLE =
  /^(PATH|HOME|PWD|OLDPWD|SHELL|USER|LANG|TERM|PIPESTATUS|VIRTUAL_ENV|JAVA_HOME|GOPATH|NODE_ENV|USERNAME|OS|(LOCAL)?APPDATA|TE?MP|[a-z_\d]+)$/;
const ALWAYS_HARMLESS = oneOf(
  'true false : exit break continue sleep',
  'pwd echo seq whoami id uname nproc which type basename dirname tr locale getconf',
);
/** Readers that stay harmless when `find` or `git ls-files` supplies their files. */
const TAKES_ANY_FILES = /^(cat|nl|wc|head|tail|sed|grep|rg|ls|stat|file|du|\w+sum)$/;
const HAS_VERSION = oneOf(
  'node npm pnpm yarn bun deno python python3 pip pip3 uv ruby bundle java javac rustc cargo',
  'gcc g++ clang cmake make git docker terraform swift dotnet php gh mise npx uvx just kubectl',
);

/** A regular expression inside a sed script, up to the delimiter `end`. */
const SED_PATTERN = (end: string): string =>
  String.raw`(?:\\.|\[\^?(?:\[:\w+:\]|[^\]\[\\\n${end}^])+\]|[^\\\[\n${end}])*`;
const SED_ADDRESS = String.raw`(?:\d+|\$|/${SED_PATTERN('/')}/I?)`;
const SED_SUBSTITUTE = ['/', '#', '|']
  .map((end) => String.raw`s[${end}]${SED_PATTERN(end)}[${end}](?:\\.|[^\\\n${end}])*[${end}][gpiI\d]*`)
  .join('|');
/** A script that only prints, deletes and substitutes. It has no `w`, `r` or `e`, which write, read and execute. */
const SED_SCRIPT = new RegExp(
  String.raw`^(?: *(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?)? *!?(?:[pdq=l]|${SED_SUBSTITUTE}) *(?:;|$))+$`,
);

export const isSafeAssignment = ({ text, unknown }: Word): boolean => !unknown && matchesAny(SAFE_ASSIGNMENTS, text);

function isHarmlessReader(program: string, args: Word[]): boolean {
  const reader = readerNamed(program);
  if (!reader) return false;
  const options = readerOptions(reader, args);
  if (!hasOnlyListedFlags(reader, options) || options.operands.length > (reader.mostOperands ?? Infinity)) return false;
  const [code = ''] = options.texts;
  if (program === 'sed') {
    const scripts = options.has('-e') ? options.values('-e').map(({ text }) => text) : [code];
    return scripts.every((script) => script.length < 1000 && SED_SCRIPT.test(script));
  }
  if (program === 'awk')
    return code.length < 5000 && !/system|getline|ENVIRON|ARG[VC]|SYMTAB|@|\\\n|print.*[>|]/s.test(code);
  return program !== 'jq' || !/\b(env|ENV|import|include)\b/.test(code);
}

function isHarmlessProgram(words: Word[]): boolean {
  const program = programOf(words);
  const args = words.slice(1);
  const line = args.map(({ text }) => text).join(' ');
  const certain = args.every((word) => !word.unknown || (word.below && TAKES_ANY_FILES.test(program)));
  if (ALWAYS_HARMLESS.test(program)) return true;
  if (program === 'printf')
    return !args[0]?.unknown && !line.startsWith('-') && !/%[^a-zA-Z%]*n/.test(args[0]?.text ?? '');
  if (program === 'test' || program === '[')
    return args.every((word) => word.unknown !== 'many' && !/^-[vR]$/.test(word.text)) && !args[0]?.unknown;
  if (!certain) return false;
  if (program === 'cd') return true;
  if (program === 'set') return /^(-[eux]*o pipefail|-[eux]+)( -[eux]*o pipefail)?$/.test(line);
  if (program === 'date') return args.every(({ text }) => /^(\+|-u$)/.test(text));
  if (program === 'command') return /^-[vV] /.test(line);
  if (program === 'export') return args.length > 0 && args.every(isSafeAssignment);
  if (program === 'read') return args.every(({ text }) => text === '-r' || LOCAL_VARIABLE.test(`${text}=`));
  if (
    (HAS_VERSION.test(program) && line === '--version') ||
    /^(node -v|npm -v|java -version|go version)$/.test(`${program} ${line}`)
  )
    return true;
  if (program === 'git') return isGitRead(words);
  if (program === 'find') return new FindCommand(words).unlisted.length === 0;
  return isHarmlessReader(program, args);
}

export const readsEnvironment = (words: Word[]): boolean =>
  words.some(({ variables = [] }) => variables.some((name) => !PUBLIC_VARIABLE.test(name)));

/** `words` must have their file patterns expanded, because `*` can match a file whose name is a flag. */
export function isHarmless({ assignments, effect }: Invocation, words: Word[]): boolean {
  if (effect) return effect === 'none' && !readsEnvironment(words);
  if (words.length === 0) return assignments.every((word) => isSafeAssignment(word) || LOCAL_VARIABLE.test(word.text));
  return (
    isSystemProgram(words) &&
    !readsEnvironment(words) &&
    assignments.every(isSafeAssignment) &&
    isHarmlessProgram(words)
  );
}
