import type { ToolCall } from '../../../shared/action.ts';
import type { Decision } from '../../../shared/audit.ts';
import { splitMarkdown } from '../../../shared/markdown-parts.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Question } from '../../../shared/question.ts';
import type { Review } from '../../../shared/review.ts';
import { lastWords } from '../../../shared/text.ts';
import type {
  NoticeItem,
  PromptItem,
  QuestionItem,
  ReplyItem,
  ThinkingItem,
  ToolItem,
  ToolStatus,
} from '../../../shared/transcript.ts';
import type { AgentEvent, ToolEnd } from '../../agents/adapter.ts';
import { closeItem } from './items.ts';
import type { Journal } from './journal.ts';
import { WorkLog } from './work-log.ts';

export const REPLY_PART_SIZES = { soft: 2000, hard: 12_000, marks: 600 };
const AMENDABLE_CALLS = 20;
export const SAID_CHARS = 200;

const STATUS_AFTER: Record<Decision['outcome'], ToolStatus> = {
  allowed: 'running',
  unreviewed: 'running',
  denied: 'denied',
  withdrawn: 'cancelled',
  expired: 'cancelled',
};

/** Turns events into items. Late and repeated events add no second item and leave nothing running. */
export class Timeline {
  readonly work = new WorkLog();
  readonly #journal: Pick<Journal, 'append' | 'replace'>;
  readonly #prompts = new Map<string, PromptItem>();
  readonly #promptsSent = new Set<string>();
  readonly #texts = new Map<string, ReplyItem | ThinkingItem>();
  readonly #questions = new Map<string, QuestionItem>();
  /** Calls that the agent has not reported as ended. Denied and cancelled ones stay, since it may still run them. */
  readonly #tools = new Map<string, ToolItem>();
  readonly #endedTools = new Set<string>();
  readonly #justEnded = new Map<string, ToolItem>();
  /** Calls that have returned, and whose work goes on. */
  readonly #continuing = new Map<string, ToolItem>();

  #lastReply?: { id: string; end: string };

  constructor(journal: Pick<Journal, 'append' | 'replace'>) {
    this.#journal = journal;
  }

  /** The end of the agent's latest reply since it took up a message. */
  get lastSaid(): string | undefined {
    return this.#lastReply && lastWords(this.#lastReply.end, SAID_CHARS);
  }

  addPrompt(id: string, content: Pick<PromptItem, 'text' | 'automatic' | 'images'>): number {
    const item = this.#journal.append<PromptItem>({ kind: 'prompt', ...content, delivery: 'queued' });
    this.#prompts.set(id, item);
    return item.seq;
  }

  /** The prompt was written to the agent. If the agent ends now, it may have acted on it, so it is not sent again. */
  markPromptSent(id: string): void {
    this.#promptsSent.add(id);
  }

  /** False for a prompt that is settled already. */
  settlePrompt(id: string, delivery: PromptItem['delivery']): boolean {
    const item = this.#prompts.get(id);
    if (item) this.#journal.replace({ ...item, delivery });
    if (item && delivery === 'taken') this.#lastReply = undefined;
    this.#promptsSent.delete(id);
    return this.#prompts.delete(id);
  }

  dropHeldPrompts(): void {
    for (const id of this.#prompts.keys()) this.settlePrompt(id, 'unsent');
  }

  toolsAtWork(): 'in-review' | 'running' | undefined {
    const atWork = [...this.#tools.values()].filter(({ status }) => status === 'running' || status === 'background');
    if (atWork.length === 0) return undefined;
    return atWork.some(({ review }) => review?.status === 'in-progress') ? 'in-review' : 'running';
  }

  addText({ id, channel, delta, subagent }: Extract<AgentEvent, { type: 'text' }>): void {
    if (delta === '') return;
    let item =
      this.#texts.get(id) ??
      this.#journal.append<ReplyItem | ThinkingItem>({ kind: channel, text: '', streaming: true, subagent });
    if (item.kind === 'thinking') {
      this.#texts.set(id, this.#journal.replace({ ...item, text: item.text + delta }));
      return;
    }
    if (!subagent) {
      const before = this.#lastReply?.id === id ? this.#lastReply.end : '';
      this.#lastReply = { id, end: (before + delta).slice(-4 * SAID_CHARS) };
    }
    const parts = splitMarkdown({ text: item.text + delta, leadIn: item.leadIn }, REPLY_PART_SIZES);
    for (const [index, part] of parts.entries()) {
      const content = { ...part, kind: 'reply' as const, streaming: index === parts.length - 1, subagent };
      item =
        index === 0
          ? this.#journal.replace<ReplyItem>({ ...item, ...content })
          : this.#journal.append<ReplyItem>(content);
    }
    this.#texts.set(id, item);
  }

  endText(id: string): void {
    const item = this.#texts.get(id);
    if (item) this.#journal.replace(closeItem(item));
    this.#texts.delete(id);
  }

  startTool(call: ToolCall, revised = false): void {
    if (!this.#endedTools.has(call.id)) this.work.started(call);
    if (revised && this.#tools.has(call.id)) return this.#changeTool(call.id, { call });
    if (this.#tools.has(call.id) || this.#endedTools.has(call.id)) return;
    this.#tools.set(call.id, this.#journal.append<ToolItem>({ kind: 'tool', call, status: 'running' }));
  }

  /** The gate's version of a call replaces the announced one, since that is what was judged. */
  showCall(call: ToolCall, decision?: Decision): void {
    this.startTool(call);
    const aborted = this.#tools.get(call.id)?.review?.status === 'aborted';
    if (!decision) return this.#changeTool(call.id, { call, decision, status: 'waiting' });
    this.work.decided(call.id, decision);
    const status = aborted && decision.outcome === 'withdrawn' ? 'denied' : STATUS_AFTER[decision.outcome];
    this.#changeTool(call.id, { call, decision, status });
  }

  showReview(call: ToolCall, review: Review): void {
    this.startTool(call);
    // A review that is reported after its turn has ended must not look as if it were running.
    const status = this.#tools.get(call.id)?.status;
    if (review.status !== 'in-progress' || (status !== 'cancelled' && status !== 'denied'))
      this.#changeTool(call.id, { call, review });
  }

  moveToBackground(id: string): void {
    const item = this.#tools.get(id);
    // A server can run for hours, and what the person edits meanwhile is not its work.
    this.work.ended(id);
    if (item?.status === 'running' && item.review?.status !== 'in-progress')
      this.#changeTool(id, { status: 'background' });
  }

  openCall(id: string): ToolCall | undefined {
    return this.#tools.get(id)?.call;
  }

  endTool({ id, outcome, output, ran, continues }: ToolEnd): void {
    const item = this.#tools.get(id);
    this.#tools.delete(id);
    this.#endedTools.add(id);
    this.work.ended(id);
    if (!item) return;
    // A call that the gate refused keeps that status, and needs no echo of the refusal as its output.
    if (!ran && item.decision && item.decision.outcome !== 'allowed' && item.decision.by !== 'agent') return;
    if (!ran && (item.review?.status === 'in-progress' || item.review?.status === 'aborted')) {
      this.#journal.replace(closeItem({ ...item, status: 'running' }));
      return;
    }
    const review = item.review?.status === 'in-progress' ? undefined : item.review;
    const ended = this.#journal.replace<ToolItem>({
      ...item,
      status: continues ? 'background' : outcome,
      output,
      review,
    });
    (continues ? this.#continuing : this.#justEnded).set(id, ended);
    for (const older of [...this.#justEnded.keys()].slice(0, -AMENDABLE_CALLS)) this.#justEnded.delete(older);
  }

  endBackground({ id, outcome, output }: Extract<AgentEvent, { type: 'background-end' }>): void {
    const item = this.#continuing.get(id) ?? this.#justEnded.get(id);
    this.#continuing.delete(id);
    if (item) this.#justEnded.set(id, this.#journal.replace({ ...item, status: outcome, output }));
  }

  /** Adds what has been learnt of a call, which can be after it has ended. */
  amendCall(id: string, change: Pick<ToolItem, 'decision' | 'blocked' | 'todos'>): void {
    for (const calls of [this.#tools, this.#continuing, this.#justEnded]) {
      const item = calls.get(id);
      if (item) calls.set(id, this.#journal.replace({ ...item, ...change }));
    }
  }

  showQuestion(id: string, question: Question, decision?: Decision): void {
    const item = this.#questions.get(id) ?? this.#journal.append<QuestionItem>({ kind: 'question', question });
    this.#questions.set(id, this.#journal.replace({ ...item, decision }));
  }

  notice(level: NoticeItem['level'], problem: Problem): void {
    this.#journal.append<NoticeItem>({ kind: 'notice', level, ...problem });
  }

  /** The agent is idle, so nothing runs. Calls that wait for the person may belong to work in the background. */
  closeForegroundWork(): void {
    for (const id of this.#texts.keys()) this.endText(id);
    this.#closeTools('running');
  }

  /** The agent is gone. The gate closes what was waiting. */
  close(): void {
    this.closeForegroundWork();
    this.#closeTools('background');
    for (const id of this.#continuing.keys()) this.endBackground({ type: 'background-end', id, outcome: 'cancelled' });
    this.work.endAll();

    for (const id of this.#promptsSent) this.settlePrompt(id, 'unconfirmed');
    // The next process may use the same ids.
    for (const seen of [this.#tools, this.#endedTools, this.#justEnded, this.#questions]) seen.clear();
  }

  #closeTools(status: ToolStatus): void {
    for (const [id, item] of this.#tools) if (item.status === status) this.#changeTool(id, closeItem(item) as ToolItem);
  }

  #changeTool(id: string, change: Partial<ToolItem>): void {
    const item = this.#tools.get(id);
    if (item) this.#tools.set(id, this.#journal.replace({ ...item, ...change }));
  }
}
