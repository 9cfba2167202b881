import { type Problem, ProblemError } from '../../../shared/problem.ts';

/** The receiver will never take this record. */
export class Refused extends ProblemError {}

/** The destination takes nothing for now, through no fault of the record. */
export class Unavailable extends ProblemError {
  readonly retryAfterMs?: number;

  constructor(problem: Problem, retryAfterMs?: number) {
    super(problem);
    this.retryAfterMs = retryAfterMs;
  }
}
