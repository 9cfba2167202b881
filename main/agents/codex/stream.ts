import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Review } from '../../../shared/review.ts';
import { NO_USAGE, type Usage } from '../../../shared/session.ts';
import { firstLine } from '../../../shared/text.ts';
import type { AgentHost, ToolEnd } from '../adapter.ts';
import { modelProblem } from '../model-errors.ts';
import { type ResumeState, usageSince } from '../resume-state.ts';
import { todoStatus } from '../todos.ts';
import { REVIEWER, VENDOR } from './account.ts';
import type { Background } from './background.ts';
import { callOfItem, type OpenCalls, terminalInputCall } from './calls.ts';
import { faultOf } from './notices.ts';
import type { Turns } from './turns.ts';
import * as wire from './wire.ts';

const REVIEW_STATUSES: Record<string, Review['status']> = {
  inProgress: 'in-progress',
  approved: 'approved',
  denied: 'denied',
  aborted: 'aborted',
  timedOut: 'timed-out',
};

interface Parts {
  host: AgentHost;
  open: OpenCalls;
  turns: Turns;
  resumeState: ResumeState;
  folder: string;
  background: Background;
  /** Takes every notification that is not about the conversation. */
  onOther: (method: string, params: unknown) => void;
}

/** Turns Codex's notifications into events. */
export class StreamTranslator {
  readonly #parts: Parts;
  readonly #host: AgentHost;
  /** Text items that have been shown, at least in part. */
  readonly #shown = new Set<string>();
  readonly #ended = new Set<string>();
  readonly #subagentTotals = new Map<string, Usage>();
  #limitResetsAt?: number;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#host = parts.host;
  }

  translate(method: string, params: unknown): void {
    const { turns, open, background } = this.#parts;
    switch (method) {
      case 'turn/started':
      case 'turn/completed': {
        const { threadId, turn } = wire.turnEvent.parse(params);
        const thread = threadId ?? open.mainThread;
        const turnId = turn.id ?? undefined;
        if (method === 'turn/started') {
          background.turnStarted(thread, turnId);
          return turns.started(thread, turnId);
        }
        background.turnEnded(thread, turn.status !== 'interrupted');
        return turns.ended(thread, turnId, turn.status ?? undefined);
      }
      case 'thread/status/changed': {
        const { threadId, status } = wire.statusEvent.parse(params);
        return status.type === 'active' ? undefined : turns.expectEnd(threadId);
      }
      case 'item/started':
        return this.#itemStarted(wire.itemEvent.parse(params));
      case 'item/completed':
        return this.#itemCompleted(wire.itemEvent.parse(params));
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta': {
        const { itemId, delta, threadId } = wire.delta.parse(params);
        return this.#text(itemId, method.includes('reasoning') ? 'thinking' : 'reply', delta, threadId);
      }
      case 'item/autoApprovalReview/started':
      case 'item/autoApprovalReview/completed':
        return this.#review(wire.reviewEvent.parse(params));
      case 'item/commandExecution/terminalInteraction':
        return this.#terminalInput(wire.terminalInput.parse(params));
      case 'thread/tokenUsage/updated':
        return this.#usage(wire.usageEvent.parse(params));
      case 'account/rateLimits/updated': {
        const full = Object.values(wire.limitsEvent.parse(params).rateLimits).filter(
          (limit) => limit && limit.usedPercent >= 100,
        );
        this.#limitResetsAt = Math.max(0, ...full.map((limit) => (limit?.resetsAt ?? 0) * 1000)) || undefined;
        return;
      }
      case 'turn/plan/updated': {
        const { threadId, plan } = wire.todosEvent.parse(params);
        const todos = plan.map(({ step, status }) => ({ text: step, status: todoStatus(status) }));
        return open.subagentOf(threadId) ? undefined : this.#host.emit({ type: 'todos', todos });
      }
      case 'item/commandExecution/outputDelta': {
        const { itemId, delta } = wire.delta.parse(params);
        background.addOutput(itemId, delta);
        return this.#host.emit({ type: 'alive' });
      }
      case 'item/fileChange/patchUpdated':
      case 'item/mcpToolCall/progress':
        return this.#host.emit({ type: 'alive' });
      case 'error':
        return this.#error(wire.errorEvent.parse(params));
      default:
        return this.#parts.onOther(method, params);
    }
  }

  #text(id: string, channel: 'reply' | 'thinking', delta: string, threadId: string | null | undefined): void {
    if (this.#ended.has(id)) return;
    this.#shown.add(id);
    this.#host.emit({ type: 'text', id, channel, delta, subagent: this.#parts.open.subagentOf(threadId) });
  }

  #itemStarted({ item, threadId }: z.infer<typeof wire.itemEvent>): void {
    const { open, folder } = this.#parts;
    if (this.#ended.has(item.id) || open.calls.has(item.id)) return;
    if (item.type === 'contextCompaction')
      return this.#host.emit({ type: 'activity', text: 'Compacting the conversation' });
    const found = callOfItem(item, folder);
    if (!found) return;
    const call = { ...found, subagent: open.subagentOf(threadId) };
    open.calls.set(item.id, call);
    this.#host.emit({ type: 'tool-start', call });
  }

  #itemCompleted(event: z.infer<typeof wire.itemEvent>): void {
    const { open } = this.#parts;
    const { item, threadId } = event;
    if (this.#ended.has(item.id)) return;
    this.#itemStarted(event);
    if (item.type === 'collabAgentToolCall' || item.type === 'subAgentActivity') this.#nameSubagents(item);
    // Only a finished search says what it searched for.
    const search = item.type === 'webSearch' && callOfItem(item, this.#parts.folder);
    if (search) this.#host.emit({ type: 'tool-start', call: search, revised: true });
    open.commandsAllowed.delete(item.id);
    open.patchesAllowed.delete(item.id);
    if (open.calls.delete(item.id)) this.#toolEnd(item);
    else if (item.type === 'contextCompaction') this.#host.emit({ type: 'context-lost', cause: 'compact' });
    else this.#textEnd(item, threadId);
    this.#ended.add(item.id);
  }

  #toolEnd(item: wire.AnyItem): void {
    const { aggregatedOutput, result, error } = wire.itemOutput.parse(item);
    const output = aggregatedOutput ?? result?.content.map((part) => part.text).join('\n') ?? error?.message;
    const outcome: ToolEnd['outcome'] =
      item.status === 'declined' ? 'denied' : item.status === 'failed' ? 'failed' : 'done';
    // A call that was refused can also end as `failed`, but then it has no result.
    const ran = outcome === 'done' || (outcome === 'failed' && (typeof item.exitCode === 'number' || !!result));
    const stopped = this.#parts.background.callEnded(item.id);
    this.#host.emit({ type: 'tool-end', id: item.id, outcome: stopped ? 'cancelled' : outcome, output, ran });
  }

  #textEnd(item: wire.AnyItem, threadId: string | null | undefined): void {
    const { text, summary, clientId, questions } = wire.textItem.parse(item);
    if (item.type === 'userMessage')
      return clientId ? this.#host.emit({ type: 'prompt-taken', id: clientId }) : undefined;
    const channel = item.type === 'reasoning' ? 'thinking' : 'reply';
    if (!this.#shown.has(item.id)) this.#text(item.id, channel, text ?? summary?.join('\n\n') ?? '', threadId);
    // Codex does not wait for these, so they are answered in the composer.
    for (const { title, options } of questions ?? [])
      this.#text(item.id, channel, `\n\n${[title, ...(options ?? [])].join('\n- ')}`, threadId);
    this.#shown.delete(item.id);
    this.#host.emit({ type: 'text-end', id: item.id });
  }

  #nameSubagents(item: wire.AnyItem): void {
    const { subagents } = this.#parts.open;
    const { prompt, receiverThreadIds, agentThreadId, agentPath } = wire.subagentItem.parse(item);
    const name = agentPath?.split('/').at(-1) ?? firstLine(prompt ?? '', 60);
    for (const id of agentThreadId ? [agentThreadId] : receiverThreadIds)
      if (name && !subagents.has(id)) subagents.set(id, name);
    this.#parts.background.report();
  }

  #review(event: wire.ReviewEvent): void {
    const { open, turns, folder } = this.#parts;
    const { reviewId, targetItemId, review: given, action } = event;
    const id = (action.type === 'writeStdin' ? undefined : targetItemId) ?? reviewId;
    const call = open.calls.get(id) ?? callOfItem({ ...action, id }, folder);
    if (!call) return;
    // A reviewer that cannot be reached, or that answers nonsense, is reported as a denial without a risk level.
    const status =
      given.status === 'denied' && !given.riskLevel ? 'failed' : (REVIEW_STATUSES[given.status] ?? 'failed');
    const review = {
      reviewer: REVIEWER,
      status,
      risk: given.riskLevel ?? undefined,
      score: given.riskScore ?? undefined,
      rationale: given.rationale ?? undefined,
    };
    void this.#host
      .reviewed(reviewId, call, review)
      .then((overridden) => overridden && turns.override(event, call.action));
    if (id !== reviewId || status !== 'approved') return;
    if (targetItemId) open.inputAllowed.add(targetItemId);
    this.#host.emit({ type: 'tool-end', id, outcome: 'done', ran: true });
  }

  #terminalInput({ itemId, stdin }: z.infer<typeof wire.terminalInput>): void {
    const { inputGated, inputAllowed } = this.#parts.open;
    if (stdin === '' || inputGated.has(itemId) || inputAllowed.delete(itemId)) return;
    const call = terminalInputCall(randomUUID(), stdin);
    this.#host.emit({ type: 'tool-start', call });
    this.#host.emit({ type: 'tool-end', id: call.id, outcome: 'done', ran: true });
  }

  #usage({ threadId, tokenUsage: { total, last, modelContextWindow: size } }: z.infer<typeof wire.usageEvent>): void {
    const totals = { inputTokens: total.inputTokens, outputTokens: total.outputTokens, costUsd: 0 };
    if (threadId && this.#parts.open.subagentOf(threadId)) {
      this.#host.emit({ type: 'usage', usage: usageSince(this.#subagentTotals.get(threadId) ?? NO_USAGE, totals) });
      this.#subagentTotals.set(threadId, totals);
      return;
    }
    const latest = { inputTokens: last.inputTokens, outputTokens: last.outputTokens, costUsd: 0 };
    this.#parts.resumeState.reportTotals(totals, this.#parts.turns.atWork ? latest : undefined);
    if (size) this.#host.emit({ type: 'context', used: last.totalTokens, size });
  }

  #error({ error, willRetry }: z.infer<typeof wire.errorEvent>): void {
    if (willRetry) return this.#host.emit({ type: 'activity', text: firstLine(error.message, 100) });
    const { fault, status } = faultOf(error);
    this.#host.emit({ type: 'notice', level: 'error', problem: modelProblem(VENDOR, fault, status, error.message) });
    if (fault === 'rate-limit') this.#host.emit({ type: 'limit', resetsAt: this.#limitResetsAt });
  }
}
