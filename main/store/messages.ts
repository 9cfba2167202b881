import type { Result } from '../../shared/problem.ts';

import type { Lane } from './tables/outbox.ts';

export interface Operation {
  table: string;
  method: string;
  args: unknown[];
}

/** Operations that succeed or fail together. The result is the last one's. An empty job returns what recovery lost. */
export interface Job {
  id: number;
  operations: Operation[];
}

export type ToWorker = Job | 'close';

export interface JobResult {
  id: number;
  result: Result<unknown> & { fault?: 'full' | 'damaged' };
}

export interface Opening {
  file: string;
  readOnly?: boolean;
}

export interface FromWorker {
  results: JobResult[];
  /** Lanes of the outbox that have new records. */
  changedLanes: Lane[];
}
