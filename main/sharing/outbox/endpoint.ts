import type { Problem } from '../../../shared/problem.ts';
import type { Handler } from './dispatcher.ts';

/** A destination that is set up. */
export interface Endpoint {
  deliver: Handler;
  /** What is wrong with its connection, if it keeps one open. */
  problem?: Problem;
  close?(): void;
}
