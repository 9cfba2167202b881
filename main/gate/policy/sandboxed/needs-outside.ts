// The commands that are known to fail in the sandbox, and so ask for the way out before they run.
import { isWithin } from '../../../common/paths.ts';
import type { CommandPart, Part } from '../parts.ts';
import type { Invocation } from '../shell/line.ts';
import { programOf, splitGit } from '../shell/options.ts';
import type { PatternRow } from '../shell/pattern-table.ts';
import {
  type GitCommand,
  gitCommandsOf,
  isNetworkUrl,
  isSshUrl,
  isWritableRemote,
  type CommandContext,
} from './git-command.ts';

/** Each pattern is matched against the program's name and its arguments, joined by spaces. */
export const OUTSIDE_PROGRAMS: { row: PatternRow; why: string }[] = [
  { row: ['gh pr view 1', /^(gh|glab) (?!(help|version|completion)( |$))/], why: 'needs your sign-in' },
  {
    row: ['docker ps', /^(docker|podman)(-compose)? (?!(help|(compose|buildx) version|-v)( |$))/],
    why: "needs the container engine's socket",
  },
  { row: ['ssh web uptime', /^(ssh|scp|sftp) (?!-V$)/], why: 'needs your SSH keys' },
  { row: ['rsync -a site/ web:site/', /^rsync (.* )?(?!-)[^\s/:]+:/], why: 'needs your SSH keys' },
];

interface GitRow {
  example: string;
  subcommands: RegExp;
  applies: (git: GitCommand, context: CommandContext) => boolean | Promise<boolean>;
  why: string;
}

const SIGNS = 'signs with your key';
const WRITES_CONFIG = "writes the repository's git config";

async function pushesAway(git: GitCommand, context: CommandContext): Promise<boolean> {
  // Outside, a repository in the scratch folder is not where the line looks for it.
  if (isWithin(context.boundary.scratch, git.folder)) return isNetworkUrl(git.verb);
  const local = await Promise.all(git.urls.map((url) => isWritableRemote(url, git, context)));
  return !local.every(Boolean);
}

function signsCommit(git: GitCommand): boolean {
  if (git.hasFlag('--no-gpg-sign --abort --quit --no-commit --ff-only --dry-run')) return false;
  return git.hasFlag('-S --gpg-sign') || (git.own && git.isOn('commit.gpgsign'));
}

function signsTag(git: GitCommand): boolean {
  const creates = git.verb !== '' && git.options.only('-a -m -F -f -e --annotate --message --file --force --edit --');
  return git.hasFlag('-s -u --sign --local-user') || (creates && git.own && git.isOn('tag.gpgsign'));
}

/** git records an upstream unasked for a branch that starts from a remote one, or that only a remote has. */
function tracksByItself(git: GitCommand): boolean {
  const { subcommand, options, repository } = git;
  const setUp = git.setting('branch.autosetupmerge');
  if (git.hasFlag('--no-track --detach -d --orphan -- -p') || setUp === 'false') return false;
  const creates =
    subcommand === 'branch'
      ? options.only('-f -q') && git.verb !== ''
      : git.hasFlag('-b -B -c -C --create --force-create');
  const start = options.texts[subcommand === 'branch' ? 1 : 0];
  const isLocal = repository.refs.includes(`refs/heads/${start}`);
  const startsRemote = repository.remotes.some((remote) =>
    start?.replace(/^(refs\/)?remotes\//, '').startsWith(`${remote}/`),
  );
  if (creates) return setUp === 'always' || (startsRemote && !isLocal);
  if (subcommand === 'branch' || options.operands.length !== 1 || isLocal || git.hasFlag('--no-guess')) return false;
  return repository.remotes.some((remote) => repository.refs.includes(`refs/remotes/${remote}/${start}`));
}

function setsKey(git: GitCommand): boolean {
  if (/^(get|list)$/.test(git.verb) || git.options.has('-f --file -l --list')) return false;
  if (git.options.flags.some(({ name }) => name.startsWith('--get'))) return false;
  return git.options.operands.length > 1 || git.hasFlag('--unset --unset-all --remove-section');
}

export const OUTSIDE_GIT: GitRow[] = [
  { example: 'git push', subcommands: /^push$/, applies: pushesAway, why: 'needs your credentials' },
  {
    example: 'git fetch git@example.com:shop/app.git',
    subcommands: /^(fetch|pull|clone|ls-remote|submodule|remote)$/,
    applies: (git) => git.urls.some(isSshUrl),
    why: 'needs your SSH keys',
  },
  {
    example: 'git commit -S -m Fix',
    subcommands: /^(commit|merge|cherry-pick|revert|rebase|am)$/,
    applies: signsCommit,
    why: SIGNS,
  },
  { example: 'git tag -s first -m First', subcommands: /^tag$/, applies: signsTag, why: SIGNS },
  {
    example: 'git switch --track origin/feature',
    subcommands: /^(switch|checkout|branch)$/,
    applies: (git) => git.own && (git.hasFlag('-t --track') || tracksByItself(git)),
    why: WRITES_CONFIG,
  },
  {
    example: 'git branch -u origin/main',
    subcommands: /^branch$/,
    applies: (git) => git.own && git.hasFlag('-u --set-upstream-to --unset-upstream -m -M --move -c -C --copy'),
    why: WRITES_CONFIG,
  },
  {
    example: 'git remote add fork https://example.com/fork.git',
    subcommands: /^remote$/,
    applies: (git) => git.own && /^(add|set-url|set-branches|rename|remove|rm)$/.test(git.verb),
    why: WRITES_CONFIG,
  },
  {
    example: 'git config --global pull.rebase true',
    subcommands: /^config$/,
    applies: (git) => git.hasFlag('--global --system') && setsKey(git),
    why: 'writes your own git config',
  },
  {
    example: 'git config pull.rebase true',
    subcommands: /^config$/,
    applies: (git) => git.own && setsKey(git),
    why: WRITES_CONFIG,
  },
  {
    example: 'git submodule update --init',
    subcommands: /^submodule$/,
    applies: (git) => git.own && (/^(init|add|deinit|sync|set-url)$/.test(git.verb) || git.hasFlag('--init')),
    why: WRITES_CONFIG,
  },
  {
    example: 'git worktree add trees/fix',
    subcommands: /^worktree$/,
    applies: (git) => git.own && /^(add|remove|move|prune|repair|lock|unlock)$/.test(git.verb),
    why: "writes the repository's list of worktrees",
  },
];

/** After a host or an image, `--help` is for the program at the other end. */
function onlyExplainsItself({ words }: Invocation): boolean {
  const program = programOf(words);
  const args = words.slice(1).map(({ text }) => text);
  const at = args.findIndex(
    (text) => text === '--help' || text === '--version' || (program === 'git' && text === '-h'),
  );
  if (at < 0 || program === 'ssh') return at === 0;
  return (
    !/^(docker|podman)/.test(program) || !args.slice(0, Math.max(at - 1, 0)).some((text) => /^(run|exec)$/.test(text))
  );
}

const gitSubcommandOf = (part: Part): string | undefined =>
  part.kind === 'command' && programOf(part.invocation.words) === 'git'
    ? splitGit(part.invocation.words).subcommand
    : undefined;

async function gitNeed(part: CommandPart, earlier: Part[], context: CommandContext): Promise<string | undefined> {
  const subcommand = gitSubcommandOf(part) ?? '';
  const rows = OUTSIDE_GIT.filter(({ subcommands }) => subcommands.test(subcommand));
  if (rows.length === 0 || part.harmless) return undefined;
  const commands = await gitCommandsOf(part.invocation, context);
  // After `git init` in a subfolder, the repository there is no longer the session's.
  const inNewRepository = commands.some(({ folder, repository }) => folder !== repository.top);
  if (inNewRepository && earlier.some((each) => gitSubcommandOf(each) === 'init')) return undefined;
  for (const { applies, why } of rows) {
    // If the folder is in doubt it stays inside, where the worst that can happen is that it fails.
    const answers = await Promise.all(commands.map(async (git) => applies(git, context)));
    if (answers.every(Boolean)) return `git ${subcommand} ${why}, so it cannot work in the sandbox.`;
  }
  return undefined;
}

/** Why this command cannot work in the sandbox, in one sentence. `earlier` are the parts of its line before it. */
export async function needOfOutside(
  part: CommandPart,
  earlier: Part[],
  context: CommandContext,
): Promise<string | undefined> {
  const { words } = part.invocation;
  const program = programOf(words);
  if (onlyExplainsItself(part.invocation)) return undefined;
  if (program === 'git') return gitNeed(part, earlier, context);
  const line = [program, ...words.slice(1, 200).map(({ text }) => text.slice(0, 300).replace(/\s+/g, '_'))].join(' ');
  const found = OUTSIDE_PROGRAMS.find(({ row: [, pattern] }) => pattern.test(line));
  return found && `${program} ${found.why}, so it cannot work in the sandbox.`;
}
