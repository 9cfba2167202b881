// How rules apply to the parts of a call. Rules that forbid reach further than rules that allow.
import { basename } from 'node:path';
import { canonicalHost, DEFAULT_PORTS, READ_GITHUB, ROUTINE } from '../../../../shared/rules.ts';
import type { FileAccess, Part } from '../parts.ts';
import { definesCommands } from '../sensitive-paths.ts';
import { isSafeAssignment } from '../shell/harmless.ts';
import type { Invocation } from '../shell/line.ts';
import { programOf, splitGit } from '../shell/options.ts';
import type { Word } from '../shell/words.ts';
import type { Target } from '../workspace-files.ts';
import { fits } from './command-pattern.ts';
import { readsGitHub } from './read-github.ts';
import { routineSpelling } from './routine.ts';
import { type CommandKind, plainName, type Rule, type RuleIndex } from './rule-index.ts';

const texts = (words: Word[]): string[] => words.map(({ text }) => text);
const hostOf = (url: string): string => URL.parse(url)?.hostname.toLowerCase().replace(/\.$/, '') ?? '';

function first(indexes: RuleIndex[], find: (index: RuleIndex) => Rule | undefined): Rule | undefined {
  for (const index of indexes) {
    const rule = find(index);
    if (rule) return rule;
  }
  return undefined;
}

/** The words that an allow rule has to match: a variable that can change what runs is one of them. */
export function wordsToCover({ assignments, words }: Invocation): string[] {
  const given = texts(words).filter(
    (text, index) => !(index === 1 && words[0]?.text === 'git' && text === '--no-pager'),
  );
  return [...texts(assignments.every(isSafeAssignment) && words.length > 0 ? [] : assignments), ...given];
}

/** Every way of writing the command that a rule against it might have in mind. */
function spellings({ assignments, words, wrappers }: Invocation): Word[][] {
  const [name] = words;
  const bare = name ? [{ ...name, text: programOf(words) }, ...words.slice(1)] : [];
  const git = name && programOf(words) === 'git' ? [[...bare.slice(0, 1), ...splitGit(words).global.operands]] : [];
  return [words, bare, [...assignments, ...words], ...git, ...wrappers];
}

const forWords = (index: RuleIndex, words: string[], exact = false, kind?: CommandKind): Rule | undefined =>
  index
    .forCommand(words, kind)
    .find(({ command, text }) =>
      command ? command.matches(words) && (!exact || (command.exact && text !== ROUTINE)) : !exact,
    );

const forConnection = (index: RuleIndex, host: string, port: number | undefined): Rule[] =>
  index.forHost(host, 'network').filter(({ subject }) => subject.kind !== 'network' || (subject.port ?? port) === port);

/** `ReadGitHub`, if one of these lists holds it and the part is such a read. */
export const forGitHubRead = (indexes: RuleIndex[], part: Part): Rule | undefined =>
  part.kind === 'command' && readsGitHub(part.invocation)
    ? indexes.flatMap((index) => index.forName('tool', READ_GITHUB)).at(0)
    : undefined;

/** A fetch is a connection too, to a rule that forbids. */
function forbiddenFetch(index: RuleIndex, url: string): Rule | undefined {
  const parsed = URL.parse(url);
  const host = parsed && canonicalHost(parsed.hostname);
  if (!host) return undefined;
  const port = Number(parsed.port) || DEFAULT_PORTS.get(parsed.protocol.slice(0, -1));
  return forConnection(index, host, port).find(({ subject }) => subject.kind === 'network');
}

function forOther(index: RuleIndex, part: Part, exact = false): Rule | undefined {
  if (part.kind === 'network')
    return forConnection(index, part.host, part.port).find(
      ({ subject }) => !exact || (subject.kind === 'network' && subject.host === part.host),
    );
  if (part.kind === 'tool') return index.forName('tool', part.name).at(0);
  if (part.kind === 'url')
    return part.url.startsWith('web-search:')
      ? index.forName('tool', 'WebSearch').at(0)
      : exact
        ? undefined
        : index.forHost(hostOf(part.url)).at(0);
  if (part.kind !== 'mcp') return undefined;
  const named = (pattern: string, name: string): boolean =>
    exact ? pattern === name : fits(plainName(pattern).split('*'), plainName(name));
  return index
    .forName('mcp', part.server)
    .find(
      ({ subject }) =>
        subject.kind === 'mcp' && named(subject.server, part.server) && named(subject.tool ?? '*', part.tool),
    );
}

function forbiddenFile(index: RuleIndex, { use, target, whole }: FileAccess, folders: string[]): Rule | undefined {
  // What may not be read may not be replaced or moved either.
  const kinds = use === 'write' || use === 'delete' ? (['write', 'read'] as const) : (['read'] as const);
  const paths = target.path === target.real ? [target.real] : [target.path, target.real];
  for (const kind of kinds) {
    const everyFile = (rule: Rule): boolean =>
      !rule.path && use !== 'mention' && use !== 'list' && (kind === 'write' || use === 'read');
    const hit = (rule: Rule): boolean =>
      everyFile(rule) || folders.some((folder) => paths.some((path) => rule.path?.matches(path, folder)));
    const within = (rule: Rule): boolean =>
      rule.subject.kind === kind && folders.some((folder) => rule.path?.liesUnder(target.real, folder));
    const rule =
      paths.flatMap((path) => index.forPath(kind, path)).find(hit) ?? (whole ? index.rules.find(within) : undefined);
    if (rule) return rule;
  }
  return undefined;
}

/** The first deny or ask rule that matches any of the part, and the file that it matched. */
export function findForbiddingRule(
  indexes: RuleIndex[],
  part: Part,
  folders: string[],
  kinds: CommandKind[],
): { rule: Rule; file?: string } | undefined {
  for (const index of indexes.filter(({ rules }) => rules.length > 0)) {
    const rule =
      part.kind === 'command'
        ? spellings(part.invocation)
            .flatMap((words) => kinds.map((kind) => forWords(index, texts(words), false, kind)))
            .find(Boolean)
        : (forOther(index, part) ?? (part.kind === 'url' ? forbiddenFetch(index, part.url) : undefined));
    if (rule) return { rule };
    const gitHubRule = kinds.includes('outside') && forGitHubRead([index], part);
    if (gitHubRule) return { rule: gitHubRule };
    for (const file of index.has('read') || index.has('write') ? part.files : []) {
      const pathRule = forbiddenFile(index, file, folders);
      if (pathRule) return { rule: pathRule, file: file.target.path };
    }
  }
  return undefined;
}

/** A deny or ask rule that might match the command, given the words that only running it would tell. */
export function mightForbidCommand(index: RuleIndex, part: Part, kind: CommandKind): Rule | undefined {
  for (const words of part.kind === 'command' && index.has(kind) ? spellings(part.invocation) : []) {
    const known = words.findIndex((word) => word.unknown ?? word.glob);
    const rule =
      known > 0 &&
      index
        .forProgram(words[0]?.text ?? '', kind)
        .find(({ command }) => command?.couldMatch(texts(words.slice(0, known))));
    if (rule) return rule;
  }
  return undefined;
}

/** A deny or ask rule for reading, if the part reads files that cannot be listed. */
export function mightForbidRead(index: RuleIndex, part: Part): Rule | undefined {
  const filesUnseen =
    (part.kind === 'command' && part.filesUnknown) || part.files.some(({ use, whole }) => whole && use === 'read');
  return filesUnseen && index.has('read') ? index.rules.find(({ subject }) => subject.kind === 'read') : undefined;
}

/** A deny or ask rule that might match, given what only running the command would tell. */
export const mightForbid = (indexes: RuleIndex[], part: Part): Rule | undefined =>
  first(indexes, (index) => mightForbidRead(index, part) ?? mightForbidCommand(index, part, 'command'));

/** A rule about the line as a whole. One that allows must spell it out. */
export const forLine = (indexes: RuleIndex[], line: string, kind?: CommandKind): Rule | undefined =>
  first(indexes, (index) =>
    index
      .forProgram(line.trim().split(/\s/, 1)[0] ?? '', kind)
      .find(({ command, list }) =>
        command ? (list !== 'allow' || command.exact) && command.matchesLine(line) : list !== 'allow',
      ),
  );

export function findAllowingFileRule(
  indexes: RuleIndex[],
  use: 'read' | 'write',
  { real }: Target,
  folder: string,
  exact = false,
): Rule | undefined {
  const covers = ({ path }: Rule): boolean => {
    if (exact) return path?.names(real, folder) ?? false;
    const needsNaming = use === 'write' && definesCommands(real);
    return path ? path.matches(real, folder) && (!needsNaming || path.fileName === basename(real)) : !needsNaming;
  };
  return first(
    indexes,
    (index) =>
      index.forPath(use, real).find(covers) ?? (use === 'read' ? index.forPath('write', real).find(covers) : undefined),
  );
}

/** With `exact`, only a rule that has no wildcard counts. */
export function findAllowingRule(
  indexes: RuleIndex[],
  part: Part,
  folder: string,
  exact = false,
  kind: CommandKind = 'command',
): Rule | undefined {
  if (part.kind === 'read' || part.kind === 'write')
    return findAllowingFileRule(indexes, part.kind, part.target, folder, exact);
  if (part.kind !== 'command') return first(indexes, (index) => forOther(index, part, exact));
  const { assignments, words, input, piped } = part.invocation;
  // What is fed to a command is no part of its name.
  if (exact && (input || piped || words.some((word) => word.unknown))) return undefined;
  const forms = [wordsToCover(part.invocation), ...(assignments.length > 0 ? [texts([...assignments, ...words])] : [])];
  const asRoutine = (index: RuleIndex): Rule | undefined =>
    [forWords(index, routineSpelling(wordsToCover(part.invocation)), exact, kind)].find(
      (found) => found?.text === ROUTINE,
    );
  const rule = first(
    indexes,
    (index) => forms.map((form) => forWords(index, form, exact, kind)).find(Boolean) ?? asRoutine(index),
  );
  // Routine is a grant to edit files, by whichever means.
  const redefines = part.files.some(
    ({ use, target, whole }) => (use === 'write' || use === 'delete') && !whole && definesCommands(target.real),
  );
  return rule?.text === ROUTINE && redefines ? undefined : rule;
}
