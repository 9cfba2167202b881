import type { Risk, ToolCall } from './action.ts';
import type { FieldValues, Question } from './question.ts';
import type { Review } from './review.ts';

interface RequestBase {
  /** Gatehouse's own id, which is also the id of the audit row. */
  id: string;
  sessionId: string;
  openedAt: number;
}

export interface ApprovalRequest extends RequestBase {
  kind: 'approval';
  call: ToolCall;
  risk: Risk;
  /** The end of what the agent has last said since the person's message. */
  said?: string;
  /** Why a person is being asked. */
  why: string;
  /** False when only Allow once and Deny are on offer. */
  grantable: boolean;
  /** The narrowest useful rules that cover the call. Empty when no rule can name it. */
  proposals?: string[];
  /** True when the rule `Routine` would cover it. */
  routine?: boolean;
  /** Why the command would run outside the sandbox, if it would. */
  outside?: string;
  /** True when the sandbox is off, could be on, and would have let the call run unasked. */
  sandboxWouldSpare?: boolean;
  /** The review that the person is asked to uphold or override. */
  review?: Review;
  /** True when the agent has not waited: allowing the call asks it to try again. */
  afterTheFact?: boolean;
}

export interface QuestionRequest extends RequestBase {
  kind: 'question';
  question: Question;
}

export type PendingRequest = ApprovalRequest | QuestionRequest;

export type Answer =
  /** Without `rules`, the proposed ones are meant. `always` is for this repository, unless `everywhere`. */
  | { kind: 'allow'; scope: 'once' | 'session' | 'always'; rules?: string[]; everywhere?: boolean }
  | { kind: 'reply'; values: FieldValues }
  | { kind: 'deny'; reason?: string };
