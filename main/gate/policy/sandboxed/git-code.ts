// Whether git, run outside the sandbox, could run something that a contained command can write.
import { isWithin, kindOfPath } from '../../../common/paths.ts';
import { INERT_GIT_SETTINGS } from '../shell/git-reads.ts';
import { matchesAny, oneOf } from '../shell/pattern-table.ts';
import { isWritable } from './file-access.ts';
import { type GitCommand, isNetworkUrl, isWritableRemote, type CommandContext } from './git-command.ts';
import type { Repository } from './repositories.ts';

const REFS = ['reference-transaction'];
const INDEX = ['post-index-change'];
const COMMIT = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit', 'post-rewrite', 'pre-auto-gc'];
const CHECKOUT = ['post-checkout', ...INDEX, ...REFS];
const MERGE = ['pre-merge-commit', 'post-merge', 'pre-rebase', ...COMMIT, ...CHECKOUT];

/** The hooks that each subcommand can run. One that is not listed never leaves on a `Bash` rule. */
export const HOOKS = {
  push: ['pre-push', ...REFS],
  fetch: ['pre-auto-gc', ...REFS],
  pull: MERGE,
  clone: CHECKOUT,
  'ls-remote': [],
  commit: [...COMMIT, ...INDEX, ...REFS],
  tag: REFS,
  switch: CHECKOUT,
  checkout: CHECKOUT,
  worktree: CHECKOUT,
  branch: REFS,
  remote: ['pre-auto-gc', ...REFS],
  config: [],
} satisfies Record<string, string[]>;

/** Even a read refreshes the index. */
export const HOOKS_OF_READS = INDEX;

const NAMES_A_PROGRAM =
  '--upload-pack --receive-pack --exec --template --config --strategy --recurse-submodules --recursive --separate-git-dir';
const SHORT_FLAGS: Record<string, string> = {
  clone: '-u -c',
  pull: '-s',
  'ls-remote': '-u',
  config: '-e --edit --rename-section',
};

/** Settings that name no program and no other place. */
const PLAIN_SETTING =
  /^(user\.(name|email)|(commit|tag)\.gpgsign|(color|advice)\.\w+|pull\.(rebase|ff)|push\.(default|autosetupremote)|fetch\.prune|core\.(autocrlf|eol|filemode|ignorecase|quotepath))(=|$)/i;

const PROGRAM_SETTING =
  /^(core\.(fsmonitor|sshcommand|askpass|editor|pager|gitproxy|alternaterefscommand)|sequence\.editor|diff\.external|pager\..+|gpg\..*(program|command)|credential\..*helper|filter\..+\.(clean|smudge|process)|.+\.(textconv|command|cmd|driver|uploadpack|receivepack))$/;

/** Programs that find the repository's code by themselves. */
const FINDS_CODE = oneOf('npm npx pnpm yarn bun bunx deno make just task uv poetry pipenv bundle cargo go mise -m');

async function mentionsWritable(
  command: string,
  top: string,
  { boundary, workspace }: CommandContext,
): Promise<boolean> {
  for (const word of command.split(/[\s"'!=;|&()]+/).filter(Boolean)) {
    if (FINDS_CODE.test(word)) return true;
    const { real } = await workspace.target(top, word);
    if (isWritable(boundary, real) && (word.includes('/') || (await kindOfPath(real)) === 'file')) return true;
  }
  return false;
}

/** What git could run in this repository, given the hooks that apply. */
export async function codeInRepository(
  repository: Repository,
  hooks: string[],
  context: CommandContext,
): Promise<string | undefined> {
  const { boundary } = context;
  const { top, common } = repository;
  if (!top || !common) return 'the settings of a repository that Gatehouse cannot read';
  if (common !== boundary.git?.common && isWritable(boundary, common)) return 'the settings of another repository';
  const hook = await repository.activeHook(hooks, boundary.home);
  if (hook) return `the ${hook} hook`;
  const folder = await repository.hooksFolder(boundary.home);
  if (hooks.includes('post-checkout') && folder && isWithin(top, folder) && !isWithin(common, folder))
    return 'a hook that it checks out';
  for (const [key, value] of repository.config)
    if (PROGRAM_SETTING.test(key) && (await mentionsWritable(value, top, context))) return `the program in ${key}`;
  // What looks at the index or fetches also runs git in each submodule, with the settings and hooks that it finds there.
  const descends = hooks.some((name) => INDEX.includes(name) || name === 'pre-auto-gc');
  const recurses = repository.values(/^(submodule\.recurse|push\.recursesubmodules)$/).length > 0;
  if ((descends || recurses) && (await context.repositories.holdsNested(top))) return 'the settings of a submodule';
  return undefined;
}

async function reachesWritableRemote(git: GitCommand, context: CommandContext): Promise<boolean> {
  const stored = git.subcommand === 'remote' && /^(add|set-url)$/.test(git.verb) ? git.options.texts.slice(2) : [];
  for (const url of [...git.urls, ...stored]) {
    // What is neither an address nor a path is a helper program, or a name that only running it resolves.
    const isPath = /^(\.{0,2}\/|file:\/\/)/.test(url);
    if (!isNetworkUrl(url) && (!isPath || (await isWritableRemote(url, git, context)))) return true;
  }
  return false;
}

/** What of the repository's a git command that needs the outside could run there. */
export async function codeRunByGit(git: GitCommand, context: CommandContext): Promise<string | undefined> {
  const { global, subcommand, options } = git;
  const hooks = Object.entries<string[]>(HOOKS).find(([name]) => name === subcommand)?.[1];
  if (!hooks) return `what git ${subcommand} finds in the repository`;
  const plain =
    global.only('-C -c -P --no-pager') &&
    global.values('-c').every(({ text }) => PLAIN_SETTING.test(text) || matchesAny(INERT_GIT_SETTINGS, text)) &&
    !options.has(`${NAMES_A_PROGRAM} ${SHORT_FLAGS[subcommand] ?? ''}`.trim());
  if (!plain) return 'a program that its options name';
  if (subcommand === 'config' && !PLAIN_SETTING.test(options.texts.find((text) => text.includes('.')) ?? ''))
    return 'a program that the setting names';
  if (await reachesWritableRemote(git, context)) return 'the hooks of a remote that may be a writable folder';
  return codeInRepository(git.repository, hooks, context);
}
