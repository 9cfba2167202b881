import type { Boundary } from '../../../sandbox/boundary.ts';
import { gitOptions } from '../shell/git-options.ts';
import type { Invocation } from '../shell/line.ts';
import { type Options, splitGit } from '../shell/options.ts';
import type { WorkspaceFiles } from '../workspace-files.ts';
import { isWritable } from './file-access.ts';
import type { Repositories, Repository } from './repositories.ts';

/** The sandbox, files and repositories that a command is judged against. */
export interface CommandContext {
  boundary: Boundary;
  workspace: WorkspaceFiles;
  repositories: Repositories;
}

export const isSshUrl = (url: string): boolean => /^((git\+)?ssh(\+git)?:\/\/|[^/:]{2,}:(?!\/\/|:))/.test(url);
export const isNetworkUrl = (url: string): boolean => isSshUrl(url) || /^(https?|git):\/\//.test(url);

/** One git command in one of the folders that it could run in. */
export class GitCommand {
  readonly global: Options;
  readonly subcommand: string;
  readonly options: Options;
  readonly folder: string;
  readonly repository: Repository;
  /** Whether it works in the session's own repository. */
  readonly own: boolean;

  constructor({ words, assignments }: Invocation, folder: string, repository: Repository, { git }: Boundary) {
    const { global, subcommand, args } = splitGit(words);
    this.global = global;
    this.subcommand = subcommand;
    this.options = gitOptions(subcommand, args);
    this.folder = folder;
    this.repository = repository;
    const redirected = global.has('--git-dir') || assignments.some(({ text }) => text.startsWith('GIT_DIR='));
    this.own = !redirected && git !== undefined && repository.common === git.common;
  }

  /** The first operand, such as `add` in `git remote add`. */
  get verb(): string {
    return this.options.texts[0] ?? '';
  }

  /** Whether exactly one of these flags is given. `Options.has` would take `--force` for `--force-create`. */
  hasFlag(names: string): boolean {
    return this.options.flags.some(({ name }) => names.split(' ').includes(name));
  }

  /** A setting, which `-c` can override. The key is in lower case. */
  setting(key: string): string | undefined {
    const given = this.global.values('-c').findLast(({ text }) => text.split('=')[0]?.toLowerCase() === key);
    return given ? (given.text.split('=')[1] ?? 'true') : this.repository.value(key);
  }

  isOn(key: string): boolean {
    return /^(true|yes|on|1)$/i.test(this.setting(key) ?? '');
  }

  /** The addresses that it would talk to. */
  get urls(): string[] {
    const pushing = this.subcommand === 'push';
    return this.#remotes(pushing).flatMap((remote) => this.repository.urls(remote, pushing));
  }

  #remotes(pushing: boolean): string[] {
    const { subcommand, options, repository, verb } = this;
    const rest = options.texts.slice(1);
    if (subcommand === 'submodule')
      return verb === 'add' ? rest.slice(0, 1) : verb === 'update' ? repository.values(/^submodule\..+\.url$/) : [];
    if (subcommand === 'remote') {
      if (verb === 'update' && rest.length === 0) return repository.remotes;
      if (verb === 'add') return options.has('-f --fetch') ? rest.slice(1) : [];
      return /^(update|show|prune)$/.test(verb) && !options.has('-n') ? rest : [];
    }
    if (!/^(push|fetch|pull|clone|ls-remote)$/.test(subcommand)) return [];
    if (!pushing && this.hasFlag('--all')) return repository.remotes;
    if (this.hasFlag('--multiple')) return options.texts;
    return [verb || (options.values('--repo')[0]?.text ?? repository.defaultRemote(pushing))];
  }
}

export async function gitCommandsOf(
  invocation: Invocation,
  { boundary, workspace, repositories }: CommandContext,
): Promise<GitCommand[]> {
  const moves = splitGit(invocation.words).global.values('-C');
  return Promise.all(
    invocation.cwds.map(async (cwd) => {
      let folder = (await workspace.target(cwd, '.')).real;
      for (const { text } of moves) folder = (await workspace.target(folder, text)).real;
      return new GitCommand(invocation, folder, await repositories.at(folder), boundary);
    }),
  );
}

/** Whether an address is a repository on this computer that a contained command can write, and so give hooks. */
export async function isWritableRemote(
  url: string,
  { folder, repository }: GitCommand,
  { boundary, workspace }: CommandContext,
): Promise<boolean> {
  if (isNetworkUrl(url) || !/^\.|\//.test(url)) return false;
  const { real } = await workspace.target(repository.top ?? folder, url.replace(/^file:\/\//, ''));
  return isWritable(boundary, real);
}
