import type { Span } from '../../../../shared/action.ts';
import type { Word } from './words.ts';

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

/** Everything that a shell line would do. */
export interface ShellLine {
  invocations: Invocation[];
  redirections: Redirection[];
  /** Why the lists above may be incomplete. */
  unclear?: string;
}
