import type { Problem } from '../../../shared/problem.ts';
import type { OutboxRecord } from '../../../shared/sharing.ts';

/** Returns to acknowledge, and throws to be tried again. */
export type Handler = (
  record: OutboxRecord,
  tools: { saveProgress: (progress: unknown) => Promise<void>; signal: AbortSignal },
) => Promise<void>;

/** A destination that is set up. */
export interface Endpoint {
  deliver: Handler;
  /** Sends a request that holds no record, which a working destination always takes. */
  ping?(signal: AbortSignal): Promise<void>;
  /** What is wrong with its connection, if it keeps one open. */
  problem?: Problem;
  close?(): void;
}
