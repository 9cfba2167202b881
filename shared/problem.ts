import type { FilterQuestion } from './trust.ts';

/** An expected failure, in words that a person can act on. */
export interface Problem {
  message: string;
  /** The next step. Text between backticks is shown as code. */
  hint?: string;
  /** Raw evidence, such as the end of a program's error output. */
  detail?: string;
  /** True when trying again cannot cure it. */
  lasting?: boolean;
  /** A remote could not be reached, and what this computer has may do instead. */
  unfetched?: boolean;
  /** Trying again will work once the person has trusted these. */
  untrusted?: FilterQuestion;
  /** A push was refused because the remote has commits that the branch lacks. */
  behind?: boolean;
}

export type Result<T> = { ok: true; value: T } | { ok: false; problem: Problem };

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(error: unknown): Problem {
  return error instanceof ProblemError ? error.problem : { message: messageOf(error) };
}
