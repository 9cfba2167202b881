import type { Problem } from './problem.ts';

export const DESTINATIONS = ['relay', 'hub'] as const;
export type Destination = (typeof DESTINATIONS)[number];

export type RecordKind = 'session-message' | 'approval-decision' | 'mcp-tool-call' | 'insight' | 'continuation-archive';

export const OUTBOX_BOUND = { records: 50_000, bytes: 128 * 2 ** 20 };
export const MAX_ARCHIVE_BYTES = 8 * 2 ** 20;
export const CONTINUATION_CHARS = 60_000;

export interface OutboxRecord {
  seq: number;
  destination: Destination;
  sessionId: string;
  kind: RecordKind;
  /** Random, and the same for every attempt. */
  key: string;
  occurredAt: number;
  payload: Record<string, unknown>;
  /** What the handler has saved of its work so far. */
  progress?: unknown;
  /** Why the receiver refused it for good. */
  poison?: string;
}

export interface Backlog {
  waiting: number;
  poisoned: number;
  /** True while the outbox is full. New records are then held back, and backfilled from the history later. */
  behind: boolean;
}

export interface DestinationStatus extends Backlog {
  state: 'off' | 'working' | 'paused';
  hasToken: boolean;
  /** The last error, until something is delivered. */
  problem?: Problem;
}

export interface SharingStatus extends Record<Destination, DestinationStatus> {
  /** False where tokens are kept in a file, for want of a key store. Unknown until a token is needed. */
  keyStore?: boolean;
}
