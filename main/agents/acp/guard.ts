import type { Environment } from '../../process/run-program.ts';

export interface Turn {
  sessionId: string;
  /** The agent's own mode, if it has modes. */
  mode?: string;
  message: string;
}

/** Copies a session up to one of its messages, which ACP cannot. */
export interface Forks {
  lastMessage(sessionId: string): Promise<string | undefined>;
  /** Resolves with the copy's id. Without `at`, it has every message. */
  fork(sessionId: string, at: string | undefined): Promise<string>;
}

/** Keeps one process of an agent asking, by means that ACP does not have. */
export interface Guard {
  args(configured: string[]): string[];
  readonly env: Environment;
  readonly forks?: Forks;
  /** Resolves with the text to send in the message's place. If it rejects, nothing is sent. */
  prepare(turn: Turn): Promise<string>;
}
