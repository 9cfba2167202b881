import { dirname, relative, sep } from 'node:path';
import { quote } from 'shlex';
import { faultOfRule, isLoopback, READ_GITHUB } from '../../../../shared/rules.ts';
import { hostAndPort } from '../../../../shared/sandbox.ts';
import { isWithin } from '../../../common/paths.ts';
import type { CommandPart, Part } from '../parts.ts';
import { definesCommands } from '../sensitive-paths.ts';
import { INTERPRETER } from '../shell/file-use.ts';
import { SHELL } from '../shell/wrappers.ts';
import type { Places } from '../workspace-files.ts';
import { wordsToCover } from './matching.ts';
import { readsGitHub } from './read-github.ts';

/** Commands whose arguments are the whole point: a wildcard would let them fetch, delete or install anything. */
const EXACT_ONLY =
  /^(rm|rmdir|mv|ln|chmod|kill|pkill|killall|curl|wget|http|ssh|scp|rsync|nc|psql|mysql|sqlite3|duckdb|redis-cli|mongosh|awk|find|source|\.|export|docker run|gh api|git (push|config|remote|clone)|(npm|pnpm|yarn|bun|pip3?|uv|uv pip|poetry|cargo|bundle|go|composer) (i|install|add|get|require))( |$)/;
/** Commands that only choose another one. */
const LEADS_ON =
  /^(npx|bunx|uvx|(npm|pnpm|yarn|bun|deno) (run|exec|dlx|task|workspace \S+)|yarn workspace|(uv|poetry|pipenv|pdm|hatch) run|uv pip|bundle exec|go (mod|tool|run)|docker (compose|image|volume|container)|docker(-| )compose (exec|run)( \S+)?|(gh|glab|aws|az) \S+|gcloud( \S+)?|git (stash|worktree|submodule))$/;
const HAS_SUBCOMMANDS =
  /^(git|gh|glab|npm|pnpm|yarn|bun|deno|npx|bunx|uvx|uv|pip3?|poetry|pipenv|pdm|hatch|cargo|rustup|go|bundle|rails|rake|gem|make|just|task|gradlew?|mvnw?|docker(-compose)?|podman|kubectl|helm|terraform|tofu|aws|gcloud|az|dotnet|swift|xcrun|flutter|dart|pod|adb|composer|mix|brew|prisma|alembic|dbt|manage\.py|artisan|expo|fastlane)$/;
const TAKES_A_VALUE =
  /^(-C|-F|-f|-p|-n|-w|-pl|--(filter|workspace|prefix|dir|cwd|project|namespace|context|profile|region|with|extra|group|manifest-path))$/;
const COMMENTS_ON_ONE_THREAD = /^gh api \/?repos\/[^\s/]+\/[^\s/]+\/(pulls|issues)\/\d+\/comments$/;
const HOLDS_PACKAGES = /^(packages|apps|crates|services|libs|modules|plugins)$/;

const escapeWord = (word: string): string =>
  (/^[\w@%+=:,./*~-]+$/.test(word) ? word : quote(word)).replaceAll('*', '\\*');
const escapePath = (path: string): string =>
  path
    .split(sep)
    .join('/')
    .replace(/[*?[\]{}]/g, '\\$&');

/** How many of the words say what the command is, as against what it is given. Nothing for inline code. */
function stemLength(words: string[]): number | undefined {
  const chosen: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const last = chosen.at(-1) ?? '';
    const interprets = (INTERPRETER.test(last) && !HAS_SUBCOMMANDS.test(last)) || SHELL.test(last);
    if (interprets && /^(-|-[a-z]*[cep]|--eval)$/.test(word)) return undefined;
    if (chosen.length === 0 ? /^\w+=/.test(word) : word.startsWith('-')) {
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

function exactly({ invocation }: CommandPart): string | undefined {
  const words = wordsToCover(invocation);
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

function forCommand(part: CommandPart): string | undefined {
  const words = wordsToCover(part.invocation);
  const length = words[0] === 'sed' && words[1]?.startsWith('-i') ? 2 : stemLength(words);
  const pattern = length ? withAnyArguments(words.slice(0, length)) : exactly(part);
  return pattern && `Bash(${pattern})`;
}

/** A wildcard follows only a named task, as in `make deploy *`. After a program alone it would let anything out. */
export function proposeOutside(part: CommandPart): string | undefined {
  const words = wordsToCover(part.invocation);
  const stem = words.slice(0, stemLength(words) ?? 0);
  const namesTask = stem.filter((word) => !/^\w+=/.test(word)).length > 1;
  const pattern = namesTask ? withAnyArguments(stem) : exactly(part);
  return pattern && `Outside(${pattern})`;
}

/** Each call of `gh api` differs, so a rule that spelled one out would never match again. */
export function proposeForGitHub({ invocation }: CommandPart): string | undefined {
  if (readsGitHub(invocation)) return READ_GITHUB;
  const stem = wordsToCover(invocation).slice(0, 3);
  return COMMENTS_ON_ONE_THREAD.test(stem.join(' ')) ? `Bash(${withAnyArguments(stem)})` : undefined;
}

export const proposeOutsideLine = (line: string): string | undefined =>
  line.length <= 200 && !line.includes('\n') ? `Outside(${line.replaceAll('*', '\\*')})` : undefined;

export const proposeOneFile = (path: string, { folder }: Places): string =>
  isWithin(folder, path) ? `Edit(./${escapePath(relative(folder, path))})` : `Edit(/${escapePath(path)})`;

function forPath(tool: 'Read' | 'Edit', path: string, isFolder: boolean, { folder, home }: Places): string | undefined {
  if (!isWithin(folder, path)) {
    const parent = isFolder ? path : dirname(path);
    const [named, suffix] = isWithin(parent, home) || isWithin(parent, folder) ? [path, ''] : [parent, '/**'];
    if (isWithin(named, home)) return undefined;
    return `${tool}(${isWithin(home, named) ? `~/${escapePath(relative(home, named))}` : `/${escapePath(named)}`}${suffix})`;
  }
  const segments = relative(folder, path).split(sep);
  const depth = HOLDS_PACKAGES.test(segments[0] ?? '') ? 2 : 1;
  const alone = segments.length <= depth || definesCommands(path);
  return `${tool}(${alone ? `./${escapePath(segments.join(sep))}` : `${escapePath(segments.slice(0, depth).join(sep))}/**`})`;
}

function forPart(part: Part, places: Places): (string | undefined)[] {
  switch (part.kind) {
    case 'command': {
      const outside = part.files.filter(({ target }) => !isWithin(places.folder, target.real));
      return part.harmless && outside.length > 0
        ? outside.map(({ target, use, whole }) => forPath('Read', target.real, whole ?? use === 'list', places))
        : [forCommand(part)];
    }
    case 'read':
      return [
        isWithin(places.folder, part.target.real)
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
      return [`mcp__${part.server}__${part.tool}`];
    case 'tool':
      return [
        /^[A-Z][A-Za-z]*$/.test(part.name) && !/^(Bash|Read|Edit|Write|Grep|Glob|Network|Outside)$/.test(part.name)
          ? part.name
          : `Tool(${part.name})`,
      ];
  }
}

/** The narrowest rules that cover these parts and the like of them. Empty if one of the parts cannot be named. */
export function propose(parts: Part[], places: Places): string[] {
  const rules = parts.flatMap((part) => forPart(part, places));
  return rules.every((rule): rule is string => rule !== undefined && !faultOfRule(rule)) ? [...new Set(rules)] : [];
}
