import type { Environment } from '../../process/run-program.ts';

export interface Turn {
  sessionId: string;
  /** The agent's own mode, if it has modes. */
  mode?: string;
  message: string;
}

/** Keeps one process of an agent asking, by means that ACP does not have. */
export interface Guard {
  args(configured: string[]): string[];
  readonly env: Environment;
  /** Resolves with the text to send in the message's place. If it rejects, nothing is sent. */
  prepare(turn: Turn): Promise<string>;
}
