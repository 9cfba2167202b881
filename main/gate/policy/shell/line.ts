import type { Span } from '../../../../shared/action.ts';
import type { FileUse } from './file-use.ts';
import type { Unseen, Word } from './words.ts';

/** The shells besides bash. */
export type Dialect = 'powershell' | 'cmd';

/** One program that a line would run. */
export interface Invocation {
  words: Word[];
  /** The `NAME=value` words before the program. A command can consist of these alone. */
  assignments: Word[];
  /** The folders that it could run in. */
  cwds: string[];
  span: Span;
  /** The commands that it runs inside, such as `timeout 5` or `env`. Deny rules are matched against these too. */
  wrappers: Word[][];
  /** True inside a command whose own rule covers it, such as `npx` or `docker exec`. */
  coveredByWrapper: boolean;
  /** A here-document. */
  input?: Word;
  piped: boolean;
  /** The programs whose output reaches it, through a pipe or a substitution. */
  fedBy: Invocation[];
  /** The shell that starts it, if that is not bash. `words` are then the bash command that it amounts to, if any does. */
  shell?: Dialect;
  cmdlet?: boolean;
  /** How that shell's line says it. A rule can name any of these, and a proposal names the first. */
  spellings?: Word[][];
  /** Further ways to say it, which only rules that forbid see. */
  aliases?: Word[][];
  /** What its words do not show: that it only computes, is not on the built-in list, or changes this machine or another. */
  effect?: 'none' | 'unlisted' | 'beyond';
  /** Files that it may use besides those that its words show. */
  alsoUses?: FileUse[];
}

export type Details = Partial<Omit<Invocation, 'words' | 'assignments' | 'cwds' | 'span' | 'wrappers'>>;

export interface Redirection {
  use: 'read' | 'write';
  target: Word;
  cwds: string[];
  span: Span;
  coveredByWrapper: boolean;
  /** The cmdlet that writes it, such as `Set-Content`. */
  by?: Invocation;
}

/** The disk as a command sees it. */
export interface DiskView {
  /** Where `mktemp` makes its files, unless the line may change that. */
  temporary?: string;
  /** The value of `$TMPDIR`, if it is set and the line leaves it alone. */
  tmpdir?: string;
  /** Where on this computer a path lies. */
  onDisk: (path: string) => string;
}

/** Everything that a shell line would do. */
export interface ShellLine {
  invocations: Invocation[];
  redirections: Redirection[];
  /** Why the lists above may be incomplete. */
  unclear?: string;
  unseen?: Unseen;
  /** True when the walk ended before the line did. */
  cutShort?: boolean;
  /** True when it holds code for a shell whose reader was not given. */
  startsOtherShell?: boolean;
}
