import { quote } from 'shlex';
import { faultOfRule, isLoopback, READ_GITHUB } from '../../../../shared/rules.ts';
import { hostAndPort } from '../../../../shared/sandbox.ts';
import { verbIn, wordsIn } from '../elsewhere/verbs.ts';
import { filesBeyond } from '../file-risks.ts';
import type { CommandPart, Part } from '../parts.ts';
import { definesCommands } from '../sensitive-paths.ts';
import { programOf } from '../shell/options.ts';
import { INTERPRETER, isKnownProgram, SERVICE_CLIENT, SHELL } from '../shell/programs.ts';
import type { Places, WorkspaceFiles } from '../workspace-files.ts';
import { plainWords, withSlashes, wordsToCover } from './command-words.ts';
import { isGitHubRead } from './read-github.ts';

/** Commands whose arguments are the whole point: a wildcard would let them fetch, delete or install anything. */
const EXACT_ONLY =
  /^(rm|rmdir|mv|ln|chmod|kill|pkill|killall|curl|wget|http|ssh|scp|rsync|nc|psql|mysql|sqlite3|duckdb|redis-cli|mongosh|awk|find|fd|rg|[ef]?grep|sort|source|\.|export|docker run|(gh|glab) api|https?|xh|sftp|git (push|config|remote|clone)|(npm|pnpm|yarn|bun|pip3?|uv|uv pip|poetry|cargo|bundle|go|composer) (i|install|add|get|require))( |$)/;
/** Commands that only choose another one. */
const LEADS_ON =
  /^(npx|bunx|uvx|rtk|dotenv|cross-env|xvfb-run|setsid|caffeinate|busybox|(npm|pnpm|yarn|bun|deno) (run|exec|dlx|task|workspace \S+)|yarn workspace|(uv|poetry|pipenv|pdm|hatch) run|uv pip|bundle exec|mise run|go (mod|tool|run)|docker (compose|image|volume|container)|docker(-| )compose (exec|run)( \S+)?|(gh|glab|aws|az) \S+|gcloud( \S+)?|git (stash|worktree|submodule))$/;
const HAS_SUBCOMMANDS =
  /^(git|gh|glab|npm|pnpm|yarn|bun|deno|npx|bunx|uvx|uv|pip3?|poetry|pipenv|pdm|hatch|cargo|rustup|go|bundle|rails|rake|gem|make|just|task|mise|gradlew?|mvnw?|docker(-compose)?|podman|kubectl|helm|terraform|tofu|aws|gcloud|az|dotnet|swift|xcrun|flutter|dart|pod|adb|composer|mix|brew|prisma|alembic|dbt|manage\.py|artisan|expo|fastlane)$/;
const TAKES_A_VALUE =
  /^(-C|-c|-F|-f|-p|-n|-w|-pl|--(filter|workspace|prefix|dir|cwd|project|namespace|context|profile|region|with|extra|group|manifest-path))$/;
const COMMENTS_ON_ONE_THREAD = /^gh api \/?repos\/[^\s/]+\/[^\s/]+\/(pulls|issues)\/\d+\/comments$/;
/** The start of a tool's name, up to a verb that only looks something up: `github_get_` in `github_get_issue`. */
const LOOKS_UP = /^([a-z\d]+[-_])?(get|list|search|describe)[-_](?=[a-z])/;
const MOST_BEFORE_VERB = 4;
const HOLDS_PACKAGES = /^(packages|apps|crates|services|libs|modules|plugins)$/;

const escapeWord = (word: string): string =>
  (/^[\w@%+=:,./*~-]+$/.test(word) ? word : quote(word)).replaceAll('*', '\\*');
const escapePath = (path: string): string => path.replace(/[*?[\]{}]/g, '\\$&');

/** How many of the words say what the command is, as against what it is given. Nothing for inline code. */
function stemLength(words: string[]): number | undefined {
  const chosen: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const last = chosen.at(-1) ?? '';
    const interprets = (INTERPRETER.test(last) && !HAS_SUBCOMMANDS.test(last)) || SHELL.test(last);
    if (interprets && /^(-|-[a-z]*[cep]|--eval)$/.test(word)) return undefined;
    if (last === 'node' && word === '--run') return words[at + 1] ? at + 2 : undefined;
    if (chosen.length === 0 ? /^\w+=/.test(word) : /^[-+]/.test(word)) {
      if (TAKES_A_VALUE.test(word)) at++;
      continue;
    }
    const name = word.split('/').at(-1) ?? word;
    chosen.push(name);
    const choosesProgram =
      chosen.length === 1 || interprets || LEADS_ON.test(chosen.slice(0, -1).join(' ')) || chosen[0] === 'pnpm';
    const goesOn =
      LEADS_ON.test(chosen.join(' ')) ||
      (choosesProgram && (HAS_SUBCOMMANDS.test(name) || INTERPRETER.test(name) || SHELL.test(name)));
    if (!goesOn) return EXACT_ONLY.test(chosen.join(' ')) ? undefined : at + 1;
  }
  return undefined;
}

const withAnyArguments = (stem: string[]): string => `${stem.map(escapeWord).join(' ')} *`;

function exactly({ invocation }: CommandPart, words: string[]): string | undefined {
  const { input, piped, words: given } = invocation;
  // A rule cannot name what a command is fed, nor what only running it tells.
  const nameable =
    !input &&
    !piped &&
    !given.some((word) => word.unknown) &&
    words.join(' ').length <= 200 &&
    !words.some((word) => word.includes('\n'));
  return nameable ? words.map(escapeWord).join(' ') : undefined;
}

/** A stem that stopped short of the verb would let `op vault list` stand for `op vault delete`. */
function throughVerb(words: string[], length: number, { invocation, elsewhere }: CommandPart): number | undefined {
  const program = programOf(invocation.words);
  const hasVerb = (word: string): boolean => /^[a-z][\w:-]*$/i.test(word) && verbIn(wordsIn(word)) !== undefined;
  const isClient = SERVICE_CLIENT.test(program);
  if (isKnownProgram(program) && !isClient) return length;
  const start = words.findIndex((word) => !/^\w+=/.test(word)) + 1;
  const at = words.slice(start, start + MOST_BEFORE_VERB).findIndex(hasVerb);
  if (at >= 0) return Math.max(length, start + at + (hasVerb(words[start + at + 1] ?? '') && isClient ? 2 : 1));
  return (elsewhere ?? false) && length === start ? undefined : length;
}

/** How many of the words a wildcard may follow. A wrapper's rule names the command inside it too. */
function stemOf(part: CommandPart, words: string[]): number | undefined {
  if (words[0] === 'sed' && words[1]?.startsWith('-i')) return 2;
  // Before the script's name, a wildcard would stand for any script.
  if (/^(pwsh|powershell|cmd)$/.test(programOf(part.invocation.words)))
    return part.inner.length === 0 ? words.findIndex((word) => /\.ps1$/i.test(word)) + 1 || undefined : undefined;
  const [inner, another] = part.inner.filter((each) => each.coveredByWrapper);
  const own = stemLength(words);
  if (inner?.kind !== 'command') return own && throughVerb(words, own, part);
  const innerWords = inner.invocation.words.map(({ text }) => text);
  const start = words.length - innerWords.length;
  const isTail = !another && start > 0 && innerWords.every((word, at) => word === words[start + at]);
  const innerStem =
    isTail && !/^(ssh|sudo)$/.test(programOf(part.invocation.words)) ? stemOf(inner, innerWords) : undefined;
  // Only a wrapper that is exact already, such as `docker run`, stays so.
  return innerStem && own !== undefined ? start + innerStem : undefined;
}

/** A cmdlet's rule names it as PowerShell does, and takes a wildcard where the bash command that it amounts to would. */
function forCmdlet(part: CommandPart): string | undefined {
  const words = withSlashes(part.invocation.spellings?.[0] ?? []);
  const program = programOf(part.invocation.words);
  const isExact = EXACT_ONLY.test(program) || program === 'Start-Process';
  const pattern = isExact ? exactly(part, words) : withAnyArguments(words.slice(0, 1));
  return pattern && `PowerShell(${pattern})`;
}

function forCommand(part: CommandPart, { folder, paths }: Places): (string | undefined)[] {
  if (part.invocation.cmdlet) return [forCmdlet(part)];
  if (isGitHubRead(part)) return [READ_GITHUB];
  const words = plainWords(part.invocation, folder, paths);
  // Each call of `gh api` differs, so a rule that spelled one out would never match again.
  const length = COMMENTS_ON_ONE_THREAD.test(words.slice(0, 3).join(' ')) ? 3 : stemOf(part, words);
  if (length) return [`Bash(${withAnyArguments(words.slice(0, length))})`];
  // A branch gets its upstream once, and is pushed again without that flag.
  const again =
    words[0] === 'git' && words[1] === 'push' ? words.filter((word) => !/^(-u|--set-upstream)$/.test(word)) : words;
  return [words, again].map((each) => exactly(part, each)).map((pattern) => pattern && `Bash(${pattern})`);
}

/** A wildcard follows only a named task, as in `make deploy *`. After a program alone it would let anything out. */
export function proposeOutside(part: CommandPart): string | undefined {
  const words = wordsToCover(part.invocation);
  const stem = words.slice(0, stemOf(part, words) ?? 0);
  const namesTask = stem.filter((word) => !/^\w+=/.test(word)).length > 1;
  const pattern = namesTask ? withAnyArguments(stem) : exactly(part, words);
  return pattern && `Outside(${pattern})`;
}

export const proposeOutsideLine = (line: string): string | undefined =>
  line.length <= 200 && !line.includes('\n') ? `Outside(${line.replaceAll('*', '\\*')})` : undefined;

export const proposeOneFile = (path: string, { folder, paths }: Places): string =>
  paths.isWithin(folder, path)
    ? `Edit(./${escapePath(paths.route(folder, path))})`
    : `Edit(/${escapePath(paths.fromRoot(path))})`;

function forPath(
  tool: 'Read' | 'Edit',
  path: string,
  isFolder: boolean,
  { folder, home, paths }: Places,
): string | undefined {
  if (!paths.isWithin(folder, path)) {
    const parent = isFolder ? path : paths.path.dirname(path);
    const [named, suffix] =
      paths.isWithin(parent, home) || paths.isWithin(parent, folder) ? [path, ''] : [parent, '/**'];
    if (paths.isWithin(named, home)) return undefined;
    return `${tool}(${paths.isWithin(home, named) ? `~/${escapePath(paths.route(home, named))}` : `/${escapePath(paths.fromRoot(named).replace(/\/$/, ''))}`}${suffix})`;
  }
  const segments = paths.route(folder, path).split('/');
  const depth = HOLDS_PACKAGES.test(segments[0] ?? '') ? 2 : 1;
  const alone = segments.length <= depth || definesCommands(path);
  return `${tool}(${alone ? `./${escapePath(segments.join('/'))}` : `${escapePath(segments.slice(0, depth).join('/'))}/**`})`;
}

/** Look-ups come in families, of which an agent seldom calls one member twice. */
function proposeForMcp({ server, tool, elsewhere }: Part & { kind: 'mcp' }): string {
  const family = elsewhere ? undefined : LOOKS_UP.exec(tool)?.[0];
  return `mcp__${server}__${family ? `${family}*` : tool}`;
}

function proposeForSkill({ name, input = {} }: Part & { kind: 'tool' }): string | undefined {
  const skill = /^skill$/i.test(name) ? (input.skill ?? input.name) : undefined;
  return typeof skill === 'string' && /^[\w:.-]+$/.test(skill) ? `Skill(${skill} *)` : undefined;
}

function forPart(part: Part, places: WorkspaceFiles): (string | undefined)[] {
  switch (part.kind) {
    case 'command': {
      const outside = filesBeyond(part, places);
      return part.harmless && outside.length > 0
        ? outside.map(({ target, use, whole }) => forPath('Read', target.real, whole ?? use === 'list', places))
        : forCommand(part, places);
    }
    case 'read':
      return [
        places.inside(part.target)
          ? undefined
          : forPath('Read', part.target.real, part.files[0]?.whole ?? false, places),
      ];
    case 'write':
      return [forPath('Edit', part.target.real, false, places)];
    case 'url':
      return [`WebFetch(domain:${URL.parse(part.url)?.hostname})`];
    case 'network': {
      const web = (part.port === 80 || part.port === 443) && !isLoopback(part.host);
      return [`Network(${web ? part.host : hostAndPort(part)})`];
    }
    case 'mcp':
      return [proposeForMcp(part)];
    case 'tool':
      return [
        proposeForSkill(part) ??
          (/^[A-Z][A-Za-z]*$/.test(part.name) && !/^(Bash|Read|Edit|Write|Grep|Glob|Network|Outside)$/.test(part.name)
            ? part.name
            : `Tool(${part.name})`),
      ];
  }
}

/** The narrowest rules that cover these parts and the like of them. Empty if one of the parts cannot be named. */
export function propose(parts: Part[], places: WorkspaceFiles): string[] {
  const rules = parts.flatMap((part) => forPart(part, places));
  return rules.every((rule): rule is string => rule !== undefined && !faultOfRule(rule)) ? [...new Set(rules)] : [];
}
