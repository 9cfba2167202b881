// How rules apply to the parts of a call. Rules that forbid reach further than rules that allow.
import { canonicalHost, DEFAULT_PORTS, READ_GITHUB } from '../../../../shared/rules.ts';
import type { FileAccess, Part } from '../parts.ts';
import { definesCommands } from '../sensitive-paths.ts';
import type { Invocation } from '../shell/line.ts';
import { programOf, splitGit } from '../shell/options.ts';
import type { Word } from '../shell/words.ts';
import { fits } from './command-pattern.ts';
import { plainWords, texts, withSlashes, wordsToCover, writtenForms } from './command-words.ts';
import { isGitHubRead, readsGitHub } from './read-github.ts';
import { isRoutineCommand, isRoutineFile } from './routine-commands.ts';
import { type CommandKind, plainName, type Rule, type RuleIndex } from './rule-index.ts';
import { matchesInput } from './tool-pattern.ts';

const hostOf = (url: string): string => URL.parse(url)?.hostname.toLowerCase().replace(/\.$/, '') ?? '';

function first(indexes: RuleIndex[], find: (index: RuleIndex) => Rule | undefined): Rule | undefined {
  for (const index of indexes) {
    const rule = find(index);
    if (rule) return rule;
  }
  return undefined;
}

/** Every way of writing the command that a rule against it might have in mind. */
function spellings(invocation: Invocation): Word[][] {
  const { assignments, words, wrappers, spellings: written = [], aliases = [], cmdlet } = invocation;
  const [name] = words;
  const bare = name ? [{ ...name, text: programOf(words) }, ...words.slice(1)] : [];
  const git = name && programOf(words) === 'git' ? [[...bare.slice(0, 1), ...splitGit(words).global.operands]] : [];
  const lower = (word: Word): Word => ({ ...word, text: word.text.toLowerCase() });
  const folded = name && /[A-Z]/.test(name.text) ? [[...bare.slice(0, 1).map(lower), ...bare.slice(1)]] : [];
  const others = [...written, ...aliases].flatMap((each) => {
    const slashed = withSlashes(each).map((text, at) => ({ ...each[at], text, span: invocation.span }));
    return cmdlet ? [each, slashed, slashed.map(lower)] : [each, slashed];
  });
  return [words, bare, [...assignments, ...words], ...git, ...wrappers, ...folded, ...others];
}

const forWords = (index: RuleIndex, words: string[], kind: CommandKind): Rule | undefined =>
  index.forCommand(words, kind).find(({ command }) => command?.matches(words) ?? true);

const forConnection = (index: RuleIndex, host: string, port: number | undefined): Rule[] =>
  index.forHost(host, 'network').filter(({ subject }) => subject.kind !== 'network' || (subject.port ?? port) === port);

/** `ReadGitHub`, if one of these lists holds it and the part is such a read. */
const forGitHubRead = (indexes: RuleIndex[], part: Part): Rule | undefined =>
  part.kind === 'command' && readsGitHub(part.invocation)
    ? first(indexes, (index) => forTool(index, { ...part, kind: 'tool', name: READ_GITHUB }))
    : undefined;

/** A fetch is a connection too, to a rule that forbids. */
function forbiddenFetch(index: RuleIndex, url: string): Rule | undefined {
  const parsed = URL.parse(url);
  const host = parsed && canonicalHost(parsed.hostname);
  if (!host) return undefined;
  const port = Number(parsed.port) || DEFAULT_PORTS.get(parsed.protocol.slice(0, -1));
  return forConnection(index, host, port).find(({ subject }) => subject.kind === 'network');
}

function forTool(index: RuleIndex, { name, input = {}, startsAgent }: Part & { kind: 'tool' }): Rule | undefined {
  // Each agent has its own name for the tool that starts a sub-agent, and Claude Code has had two.
  const names = startsAgent ? [name, 'Agent', 'Task'] : [name];
  return names.flatMap((each) =>
    index
      .forName('tool', each)
      .filter(
        ({ subject, list }) =>
          subject.kind === 'tool' &&
          fits(plainName(subject.name).split('*'), plainName(each)) &&
          matchesInput(subject, input, list !== 'allow'),
      ),
  )[0];
}

function forOther(index: RuleIndex, part: Part, exact = false): Rule | undefined {
  if (part.kind === 'network')
    return forConnection(index, part.host, part.port).find(
      ({ subject }) => !exact || (subject.kind === 'network' && subject.host === part.host),
    );
  if (part.kind === 'tool') return forTool(index, part);
  if (part.kind === 'url')
    return part.url.startsWith('web-search:')
      ? forTool(index, { ...part, kind: 'tool', name: 'WebSearch' })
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
            .flatMap((words) => kinds.map((kind) => forWords(index, texts(words), kind)))
            .find(Boolean)
        : (forOther(index, part) ?? (part.kind === 'url' ? forbiddenFetch(index, part.url) : undefined));
    if (rule) return { rule };
    const gitHubRule = forGitHubRead([index], part);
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

/** `PowerShell(…)` allows nothing in another shell. */
const holdsIn = ({ subject, list }: Rule, powerShell: boolean): boolean =>
  powerShell || list !== 'allow' || subject.kind !== 'command' || !subject.only;

/** A rule about the line as a whole. One that allows must spell it out. */
export const forLine = (indexes: RuleIndex[], line: string, kind?: CommandKind, powerShell = false): Rule | undefined =>
  first(indexes, (index) =>
    index
      .forProgram(line.trim().split(/\s/, 1)[0] ?? '', kind)
      .filter((rule) => holdsIn(rule, powerShell))
      .find(({ command, list }) =>
        command ? (list !== 'allow' || command.exact) && command.matchesLine(line) : list !== 'allow',
      ),
  );

/** A rule for `Glob`, `Grep` or `NotebookEdit` allows only what that tool does. */
export function allowsUse({ subject }: Rule, { use, target, searched }: FileAccess): boolean {
  const only = subject.kind === 'read' || subject.kind === 'write' ? subject.only : undefined;
  if (only === 'notebooks') return target.real.endsWith('.ipynb') && use !== 'delete';
  return only === undefined || use === 'list' || (only === 'search' && searched === true);
}

export function findAllowingFileRule(
  indexes: RuleIndex[],
  file: FileAccess,
  folder: string,
  exact = false,
): Rule | undefined {
  const { real, ordinary } = file.target;
  const use = file.use === 'write' || file.use === 'delete' ? 'write' : 'read';
  const covers = (rule: Rule): boolean => {
    const { path } = rule;
    if (!allowsUse(rule, file)) return false;
    if (exact) return path?.names(real, folder) ?? false;
    const needsNaming = use === 'write' && definesCommands(real) && ordinary !== 'scratch';
    return path ? path.matches(real, folder) && (!needsNaming || path.spellsOut(real)) : !needsNaming;
  };
  const isRoutine = !exact && isRoutineFile(file);
  return first(
    indexes,
    (index) =>
      index.forPath(use, real).find(covers) ??
      (use === 'read' ? index.forPath('write', real).find(covers) : undefined) ??
      (isRoutine ? index.routine : undefined),
  );
}

const naming = (
  index: RuleIndex,
  { shell }: Invocation,
  forms: string[][],
  exact: boolean,
  kind: CommandKind,
): Rule | undefined =>
  forms
    .flatMap((form) =>
      index
        .forCommand(form, kind)
        .filter((rule) => !rule.routine && holdsIn(rule, shell === 'powershell'))
        .filter(({ command }) => (command ? command.matches(form) && (!exact || command.exact) : !exact)),
    )
    .at(0);

/** With `exact`, only a rule that has no wildcard counts. */
export function findAllowingRule(
  indexes: RuleIndex[],
  part: Part,
  folder: string,
  exact = false,
  kind: CommandKind = 'command',
): Rule | undefined {
  if (part.kind === 'read' || part.kind === 'write') {
    const { by } = part;
    const file = part.files[0] ?? { use: part.kind, target: part.target };
    return (
      findAllowingFileRule(indexes, file, folder, exact) ??
      (by && first(indexes, (index) => naming(index, by, writtenForms(by), exact, kind)))
    );
  }
  if (part.kind !== 'command') return first(indexes, (index) => forOther(index, part, exact));
  const { assignments, words, input, piped } = part.invocation;
  // What is fed to a command is no part of its name.
  if (exact && (input || piped || words.some((word) => word.unknown))) return undefined;
  const { invocation } = part;
  const forms = [wordsToCover(invocation), texts([...assignments, ...words]), ...writtenForms(invocation)];
  const named = first(indexes, (index) =>
    naming(index, invocation, forms.toSpliced(1, 0, plainWords(invocation, folder, index.paths)), exact, kind),
  );
  if (named || exact || kind !== 'command') return named;
  const forGitHub = isGitHubRead(part) ? forGitHubRead(indexes, part) : undefined;
  return forGitHub ?? indexes.find((index) => isRoutineCommand(index, part, folder))?.routine;
}
