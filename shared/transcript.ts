import type { ToolCall } from './action.ts';
import type { Decision } from './audit.ts';
import type { Problem } from './problem.ts';
import type { Todo } from './progress.ts';
import type { Question } from './question.ts';
import type { Review } from './review.ts';
import type { Blocked } from './sandbox.ts';
import type { Session, Usage } from './session.ts';

interface ItemBase {
  /** The item's place in its session, from 0 without gaps. */
  seq: number;
  at: number;
  /** True in a preview of a large item. The whole one is loaded on demand. */
  clipped?: boolean;
  /** True if it happened in the agent's own CLI. It never passed the gate, and is never shared. */
  imported?: boolean;
}

export interface PromptItem extends ItemBase {
  kind: 'prompt';
  text: string;
  /** `queued` until the agent takes it up. If the agent ends first: `unconfirmed`, or `unsent` if it never left. */
  delivery: 'queued' | 'taken' | 'unconfirmed' | 'unsent';
  images?: number;
  /** True when Gatehouse wrote it, not the person. */
  automatic?: boolean;
}

/** A long reply is several of these in a row, so that no item grows without bound. */
export interface ReplyItem extends ItemBase {
  kind: 'reply';
  text: string;
  /** The code fence or table header that `text` continues. */
  leadIn?: string;
  streaming: boolean;
  subagent?: string;
}

export interface ThinkingItem extends ItemBase {
  kind: 'thinking';
  text: string;
  streaming: boolean;
  subagent?: string;
}

export type ToolStatus = 'running' | 'background' | 'waiting' | 'done' | 'failed' | 'denied' | 'cancelled';

export interface ToolItem extends ItemBase {
  kind: 'tool';
  call: ToolCall;
  status: ToolStatus;
  decision?: Decision;
  review?: Review;
  output?: string;
  /** In a preview whose `output` is clipped: the end of it. */
  outputEnd?: string;
  /** What the sandbox kept from the command. */
  blocked?: Blocked[];
  /** The to-do list as this call left it. */
  todos?: Todo[];
}

export interface QuestionItem extends ItemBase {
  kind: 'question';
  question: Question;
  /** Absent while it waits. Its reason holds the answer in words. */
  decision?: Decision;
}

export interface NoticeItem extends ItemBase, Problem {
  kind: 'notice';
  level: 'info' | 'warning' | 'error';
  /** True when the agent knows nothing of what came before it. */
  cleared?: boolean;
}

export interface TurnItem extends ItemBase {
  kind: 'turn';
  outcome: 'completed' | 'interrupted' | 'failed';
  durationMs: number;
  usage: Usage;
  /** True when a hub was mirroring the session. */
  forHub?: boolean;
  /** A resume token that takes up a copy of the agent's conversation as this turn left it. */
  mark?: string;
}

/** Written each time that a session ends. */
export interface SummaryItem extends ItemBase {
  kind: 'summary';
  /** Of the whole session so far. `decisions` counts tool calls by outcome. */
  insight: Usage &
    Pick<Session, 'context'> & { turns: number; decisions: Partial<Record<Decision['outcome'], number>> };
}

export interface ContinuationItem extends ItemBase {
  kind: 'archive';
  archive: { generation: number; cause: 'compact' | 'clear' | 'restart' | 'stop'; bytes: number; droppedBytes: number };
}

export type Item =
  | PromptItem
  | ReplyItem
  | ThinkingItem
  | ToolItem
  | QuestionItem
  | NoticeItem
  | TurnItem
  | SummaryItem
  | ContinuationItem;

export const PAGE_SIZE = 50;
