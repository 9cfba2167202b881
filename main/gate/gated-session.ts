import type { Action, ToolCall } from '../../shared/action.ts';
import type { Decision } from '../../shared/audit.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { Review } from '../../shared/review.ts';
import type { Session } from '../../shared/session.ts';
import type { ToolEnd } from '../agents/adapter.ts';
import type { Write } from '../store/store.ts';

/** What the gate needs of the session that it serves. */
export interface GatedSession {
  readonly session: Session;
  readonly journal: {
    /** Stores the transcript's changes and `write` in one transaction. */
    commit(write: Write): Promise<void>;
    /** Like `commit`, but it never rejects, and tries `write` again with the next transaction. */
    save(write: Write): Promise<void>;
  };
  readonly timeline: {
    readonly lastSaid: string | undefined;
    /** Shows a call as decided or, without a decision, as waiting. */
    showCall(call: ToolCall, decision?: Decision): void;
    /** Changes a call that may have ended a moment ago. */
    amendCall(id: string, change: { decision: Decision }): void;
    endTool(end: ToolEnd): void;
    showReview(call: ToolCall, review: Review): void;
    showQuestion(id: string, question: Question, decision?: Decision): void;
    /** A call that has started and not ended. */
    openCall(id: string): ToolCall | undefined;
    notice(level: 'warning', problem: Problem): void;
  };
  /** The person's latest messages, oldest first. */
  readonly recentMessages: string[];
  /** The person has accepted a plan. */
  endPlanning(): void;
  /** Counts what the guardian has spent on one of this session's calls. */
  countReview(review: Review): void;
  /** Keeps, for the report of the turn, what was denied with nobody watching. */
  noteDenial(action: Action): void;
}
