import { basename } from 'node:path';
import { FIND_DELETES, FIND_RUNS, FIND_WRITES, foundBy } from './find.ts';
import { valuedInGit } from './git-options.ts';
import { Options, programOf, splitGit } from './options.ts';
import { INTERPRETER } from './programs.ts';
import { hasOnlyListedFlags, type Reader, readerNamed, readerOptions } from './readers.ts';
import { valuedFlagsOf } from './valued-flags.ts';
import type { Word } from './words.ts';

/** Which files under a folder a search reads. */
export interface Reach {
  ignored: boolean;
  hidden: boolean;
  include: string[];
  exclude: string[];
}

export interface FileUse {
  word: Word;
  /** `list` reads names but no contents. `mention` is an argument of a program that Gatehouse does not know. */
  use: 'list' | 'read' | 'write' | 'delete' | 'mention';
  /** Set when a folder's contents are read too. */
  reach?: Reach;
  /** What a search looks for. */
  pattern?: string;
}

const EVERYTHING: Reach = { ignored: true, hidden: true, include: [], exclude: [] };
const NO_FILES =
  /^(echo|printf|true|false|:|sleep|seq|which|type|command|basename|dirname|tr|exit|date|export|set|read|kill|pkill)$/;
const MESSAGE_FLAGS = '--message --title --body --notes --grep --author';
/** They name the certificates to trust, which are public. */
const TRUST_FLAGS =
  '--cacert --proxy-cacert --ca-cert --ca-certificate --ca-file --cafile --ca-bundle --certificate-authority --tlscacert --ssl-ca';
const OUTPUT_FLAGS = '-o --output --output-dir --out-dir --outdir --prefix --target';
const OWN_OUTPUT_FLAGS = new Map([
  ['curl', '-D -c --dump-header --cookie-jar'],
  ['wget', '-O -P -a --output-document --directory-prefix'],
]);
/** The flags by which git is given a pattern. Elsewhere the same letters take no value. */
const GIT_SEARCHES = new Map([
  ['grep', '-e -A -B -C -m'],
  ...['log', 'show', 'diff'].map((name) => [name, '-S -G'] as const),
]);
/** A longer argument is data, in which only the ends can name a file. */
const LONGEST_NAMING = 2000;
const MOST_QUOTED = 500;

/** Programs that may be dangerous when an argument's value is not known before the line runs. */
export const ARGUMENTS_MATTER =
  /^(git|find|rm|rmdir|unlink|shred|mv|cp|ln|install|rsync|tee|touch|mkdir|truncate|chmod|chown|dd|tar|source|\.)$/;

const as = (use: FileUse['use'], words: Word[], reach?: Reach): FileUse[] =>
  words.map((word) => ({ word, use, reach }));
const rewritten = (word: Word, text: string): Word => ({ text, span: word.span, unknown: word.unknown });

function piecesOf(text: string): string[] {
  const ends = text.length > LONGEST_NAMING ? [text.slice(0, 200), text.slice(-200)] : [text];
  return [...new Set(ends.flatMap((end) => end.split(/[=:@,<;]/)))].filter((piece) => piece && piece !== text);
}

/** The paths that an argument can hold: `@file`, `name=file`, `revision:file`, `folder:/mount`. */
function mentions(words: Word[], use: FileUse['use'] = 'mention'): FileUse[] {
  const pieces = words.flatMap((word) =>
    /^\w+:\/\//.test(word.text) && !word.text.startsWith('file:')
      ? []
      : [word, ...piecesOf(word.text).map((piece) => rewritten(word, piece))],
  );
  return as(use, pieces);
}

/** The paths that may be joined to flags which are not known, as in `-f.env` and `-vf/etc/hosts`. */
const attachedValues = (args: Word[]): Word[] =>
  args.flatMap((word) => {
    const [, cluster = '', rest = ''] = /^-[a-z]([a-z]*)(.*[./].*)$/is.exec(word.text.slice(0, LONGEST_NAMING)) ?? [];
    return rest ? [...new Set([cluster + rest, rest])].map((text) => rewritten(word, text)) : [];
  });

function allArguments(options: Options, skipped = ''): Word[] {
  const left = new Set(options.values(skipped));
  return [...options.operands, ...options.flags.flatMap(({ value }) => (value && !left.has(value) ? [value] : []))];
}

function searchReach(program: string, options: Options): Reach | undefined {
  const texts = (flags: string): string[] => options.values(flags).map(({ text }) => text);
  if (program === 'diff') return EVERYTHING;
  if (program.endsWith('grep')) {
    const recursive = options.has('-r -R -d --recursive --dereference-recursive --directories');
    return recursive
      ? { ...EVERYTHING, include: texts('--include'), exclude: texts('--exclude --exclude-dir') }
      : undefined;
  }
  if (program !== 'rg') return undefined;
  const globs = texts('-g --glob');
  const include = globs.filter((glob) => !glob.startsWith('!'));
  // ripgrep searches a file that a glob names even if the file is ignored.
  const widened = include.length > 0 || options.has('--iglob');
  const ignored = widened || options.flags.some(({ name }) => /^(-u|--unrestricted|--no-ignore)/.test(name));
  const hidden = ignored || options.has('-. --hidden -t --type');
  return {
    ignored,
    hidden,
    include: options.has('--iglob') ? [] : include,
    exclude:
      widened && !globs.at(-1)?.startsWith('!')
        ? []
        : globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  };
}

function readerUses(program: string, reader: Reader, words: Word[], fed: boolean): FileUse[] {
  const options = readerOptions(reader, words.slice(1));
  const namesOnly =
    reader.namesOnly === true || (program === 'rg' && options.flags.some(({ name }) => name === '--files'));
  const given = options.values('-e --regexp');
  const skipsFirst = reader.codeFirst && !namesOnly && given.length === 0 && !options.has('-f --file --expression');
  const files = allArguments(options, `${reader.valued} --color --expression`).slice(skipsFirst ? 1 : 0);
  const reach = namesOnly ? undefined : searchReach(program, options);
  const pattern = [...given, ...(skipsFirst ? options.operands.slice(0, 1) : [])].map(({ text }) => text).join(' ');
  const searchesHere =
    reach && program !== 'diff' && options.operands.length <= (skipsFirst ? 1 : 0) && !(fed && program === 'rg');
  const here = words[0] && (searchesHere || (namesOnly && files.length === 0)) ? [rewritten(words[0], '.')] : [];
  const edits = program === 'sed' && options.has('-i -I --in-place');
  const outputs = [...options.values('-o --output'), ...options.operands.slice(reader.mostOperands ?? Infinity)];
  return [
    ...as(namesOnly ? 'list' : 'read', [...files, ...here], reach).map((use) => ({ ...use, pattern })),
    ...as('write', edits ? files : outputs),
    ...(hasOnlyListedFlags(reader, options) || edits ? [] : mentions(attachedValues(words.slice(1)))),
  ];
}

function copyUses(program: string, args: Word[]): FileUse[] {
  const options = new Options(args, program === 'scp' ? valuedFlagsOf(program) : '-t -m -S -o -g --target-directory');
  const [target = options.operands.at(-1)] = options.values('-t --target-directory');
  const sources = options.operands.filter((word) => word !== target);
  if (!target || (program === 'scp' && target.text.includes(':'))) return as('read', sources, EVERYTHING);
  // If the target is a folder, each source is written into it under its own name.
  const written = [target, ...sources.map((word) => rewritten(target, `${target.text}/${basename(word.text)}`))];
  return [
    ...as('read', sources, program === 'ln' ? undefined : EVERYTHING),
    ...as('write', program === 'mv' ? [...sources, ...written] : written),
  ];
}

function folderCopyUses(args: Word[]): FileUse[] {
  const operands = args.filter(({ text }) => !/^\/+\w+[+-]?(:.*)?$/.test(text));
  return [...as('read', operands.slice(0, 1), EVERYTHING), ...as('write', operands.slice(1, 2)), ...mentions(args)];
}

function rsyncUses(args: Word[]): FileUse[] {
  const options = new Options(args, valuedFlagsOf('rsync'));
  const target = options.operands.slice(-1).filter(({ text }) => !text.includes(':'));
  const exclude = options.values('--exclude').map(({ text }) => text);
  return [...as('read', options.operands.slice(0, -1), { ...EVERYTHING, exclude }), ...as('write', target)];
}

function archiveUses(program: string, args: Word[]): FileUse[] {
  const dashed =
    program === 'tar' && args[0] && !args[0].text.startsWith('-')
      ? [rewritten(args[0], `-${args[0].text}`), ...args.slice(1)]
      : args;
  const options = new Options(dashed, '-f -C -d --file --directory --exclude');
  if (program === 'zip')
    return [...as('write', options.operands.slice(0, 1)), ...as('read', options.operands.slice(1), EVERYTHING)];
  const archive = options.values('-f --file').filter(({ text }) => text !== '-');
  if (program === 'tar' && options.has('-c -r --create'))
    return [
      ...as('write', archive),
      ...as('read', options.operands, EVERYTHING),
      ...as('mention', options.values('-C --directory')),
    ];
  return [...as('mention', [...archive, ...options.operands]), ...as('write', options.values('-C -d --directory'))];
}

function gitUses(words: Word[]): FileUse[] {
  const { global, subcommand, args } = splitGit(words);
  const options = new Options(
    args,
    `${valuedInGit(subcommand)} ${MESSAGE_FLAGS} ${GIT_SEARCHES.get(subcommand) ?? ''} --output`,
  );
  const folders = global.values('-C --git-dir --work-tree');
  const named = allArguments(options, `${MESSAGE_FLAGS} -m -S -G -e -b -B -c -C --exclude --format --pretty`).slice(
    subcommand === 'grep' && !options.has('-e') ? 1 : 0,
  );
  const within = (word: Word): Word =>
    folders[0] && !word.text.startsWith('/') ? rewritten(word, `${folders[0].text}/${word.text}`) : word;
  const namesOnly =
    /^(status|ls-files|ls-tree|check-ignore|rm|restore|reset)$/.test(subcommand) ||
    (subcommand === 'log' && !options.has('-p -u -L --patch'));
  const searched =
    subcommand === 'grep' && words[0]
      ? as('read', [within(rewritten(words[0], '.'))], { ...EVERYTHING, ignored: false })
      : [];
  const compared = subcommand === 'diff' && options.has('--no-index') ? options.operands.map(within) : [];
  const created = subcommand === 'clone' || subcommand === 'worktree' ? options.operands.slice(1, 2) : [];
  return [
    ...as('list', folders),
    ...mentions(named, namesOnly ? 'list' : 'mention').map((use) => ({ ...use, word: within(use.word) })),
    ...searched,
    ...as('read', compared, EVERYTHING),
    ...as('write', [...options.values('--output'), ...created].map(within)),
  ];
}

function findUses(words: Word[]): FileUse[] {
  const [program] = words;
  if (!program) return [];
  const below = foundBy(words);
  const written = words.filter((_, index) => FIND_WRITES.test(words[index - 1]?.text ?? ''));
  const ownEnd = words.findIndex(({ text }) => FIND_RUNS.test(text));
  const unknown = words.slice(0, ownEnd < 0 ? undefined : ownEnd).filter((word) => word.unknown);
  const deleted = words.some(({ text }) => FIND_DELETES.test(text))
    ? [{ ...program, unknown: 'many' as const, below }]
    : [];
  return [
    ...as('list', [...below.folders.map((folder) => rewritten(program, folder)), ...unknown]),
    ...as('write', written),
    ...as('delete', deleted),
  ];
}

function otherUses(program: string, args: Word[], input: Word | undefined): FileUse[] {
  const valued = valuedFlagsOf(program);
  // An interpreter's flags end at its script, whose own are not known.
  const known = valued !== '' && !INTERPRETER.test(program);
  const options = new Options(args, `${valued} ${MESSAGE_FLAGS} ${TRUST_FLAGS} -o --output`);
  const outputs = /^(ssh|kubectl)$/.test(program)
    ? []
    : options
        .values(`${OUTPUT_FLAGS} ${OWN_OUTPUT_FLAGS.get(program) ?? ''}`)
        .filter(({ text }) => !/^(-|\/dev\/(null|std\w+))$/.test(text));
  const edited = program === 'perl' && options.has('-e -E') ? options.operands : options.operands.slice(1);
  const inPlace = /^(perl|yq)$/.test(program) && options.has('-i') ? edited : [];
  const trusted = options.values(TRUST_FLAGS).filter(({ text }) => text.endsWith('.pem'));
  const named = allArguments(options, MESSAGE_FLAGS).filter((word) => !trusted.includes(word));
  const code = INTERPRETER.test(program) ? [...args, ...(input ? [input] : [])] : [];
  const quoted = code.flatMap((word) => {
    const texts = [...word.text.slice(0, 50_000).matchAll(/["'`]([^\s"'`]{2,200})["'`]/g)].map(([, text = '']) => text);
    const distinct = [...new Set(texts)];
    const likely = distinct.length > MOST_QUOTED ? distinct.filter((text) => /[./]/.test(text)) : distinct;
    return likely.map((text) => rewritten(word, text));
  });
  return [
    ...mentions([...named, ...(known ? [] : attachedValues(args))]),
    ...as('mention', quoted),
    ...as('list', trusted),
    ...as('write', [...outputs, ...inPlace]),
  ];
}

/** The files that a command names, and what it does with each. `fed`: a pipe or here-document is its input. */
export function fileUses(words: Word[], input: Word | undefined, fed: boolean): FileUse[] {
  const program = programOf(words);
  const args = words.slice(1);
  const reader = readerNamed(program);
  if (reader) return readerUses(program, reader, words, fed);
  if (NO_FILES.test(program)) return [];
  if (program === 'git') return gitUses(words);
  if (program === 'find') return findUses(words);
  if (program === 'rsync') return rsyncUses(args);
  if (/^(cp|mv|ln|install|scp)$/.test(program)) return copyUses(program, args);
  if (/^(xcopy|robocopy)$/i.test(program)) return folderCopyUses(args);
  if (/^(tar|zip|unzip)$/.test(program)) return archiveUses(program, args);
  const { operands } = new Options(args, valuedFlagsOf(program));
  if (/^(cd|pushd)$/.test(program))
    return as('list', operands.length > 0 || !words[0] ? operands : [rewritten(words[0], '~')]);
  if (/^(test|\[)$/.test(program))
    return as(
      'list',
      operands.filter((word) => !word.unknown),
    );
  if (/^(rm|rmdir|unlink|shred|trash|rimraf)$/.test(program)) return as('delete', operands);
  if (/^(touch|mkdir|tee|truncate|mkfifo)$/.test(program))
    return as(
      'write',
      operands.filter(({ text }) => !/^\/dev\/(null|std\w+)$/.test(text)),
    );
  if (/^(chmod|chown|chgrp)$/.test(program)) return as('write', operands.slice(1));
  if (program === 'dd')
    return operands.flatMap((word) =>
      /^[io]f=/.test(word.text)
        ? as(word.text.startsWith('o') ? 'write' : 'read', [rewritten(word, word.text.slice(3))])
        : [],
    );
  return otherUses(program, args, input);
}
