import type { Span } from '../../../../shared/action.ts';
import type { Unseen, Word } from './words.ts';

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
}

export interface Redirection {
  use: 'read' | 'write';
  target: Word;
  cwds: string[];
  span: Span;
  coveredByWrapper: boolean;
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
}
