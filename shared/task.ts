// What a task is started from, and the commands that make its worktree run.
import type { Worktree } from './changes.ts';
import type { Problem } from './problem.ts';
import type { StartupEntry } from './trust.ts';

export const COMMAND_KINDS = ['setup', 'run'] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

/** The names of their terminal tabs. */
export const COMMAND_TABS: Record<CommandKind, string> = { setup: 'Set-up', run: 'Run' };

export interface BranchChoice {
  name: string;
  /** Set if only this remote has it. */
  remote?: string;
}

export interface TaskOptions {
  /** The latest first. None in a repository without commits. */
  branches: BranchChoice[];
  /** The repository's default branch. */
  base?: string;
  hasRemote: boolean;
  /** The sub-folders that are projects of their own. */
  projects: string[];
}

export interface PullChoice {
  number: number;
  title: string;
  author: string;
  fromFork: boolean;
}

/** Without a `worktree`, the branch is the one in the repository's own folder. */
export interface Workplace {
  worktree?: Worktree;
  warnings: Problem[];
}

/** What holds for a repository, or for one of its sub-folders. An empty command is none. */
export interface RepoSetup {
  commands: Record<CommandKind, string>;
  /** The ignored files that are copied into each new worktree. */
  copied: string[];
}

/** A session's set-up, from its launch until that has succeeded or been skipped. */
export interface SetUp {
  state: 'due' | 'running' | 'failed';
  command: string;
  /** The message that waits for it. */
  task?: string;
  /** Why it failed. */
  problem?: Problem;
  /** The end of what it printed. */
  output?: string;
}

export interface CommandQuestion {
  kind: 'command';
  folder: string;
  fingerprint: string;
  entries: StartupEntry[];
  contained: boolean;
  /** Set for someone else's pull request. */
  author?: string;
}

export type CommandOutcome =
  { kind: 'started' } | { kind: 'none' } | { kind: 'port-taken'; port: number } | CommandQuestion;

/** The innermost, since an agent may make a worktree inside another checkout. */
export function worktreeHolding(worktrees: Worktree[], folder: string): Worktree | undefined {
  const holds = ({ path }: Worktree): boolean =>
    folder.startsWith(path) && /^([/\\]|$)/.test(folder.slice(path.length));
  return worktrees.filter(holds).sort((a, b) => b.path.length - a.path.length)[0];
}
