import type { z } from 'zod';
import { addUsage, NO_USAGE, type Usage } from '../../../shared/session.ts';
import type { Log } from '../../common/log.ts';
import type { AgentEvent, ToolEnd } from '../adapter.ts';
import { noticeOf, onceEach } from '../notices.ts';
import type { ResumeState } from '../resume-state.ts';
import { blocksPrompt, earlyEndNotice, eventsOfNotice, modelErrorNotice, startUpNotices } from './notices.ts';
import { isQuestionTool } from './questions.ts';
import type { Tasks } from './tasks.ts';
import { isTodoTool, todoEvent } from './todos.ts';
import { type Places, toCall, type ToolUse } from './tools.ts';
import * as wire from './wire.ts';

export function totalsOf(result: z.infer<typeof wire.resultMessage>): Usage {
  const perModel = Object.values(result.modelUsage).map((used) => ({
    inputTokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
    outputTokens: used.outputTokens,
    costUsd: 0,
  }));
  return perModel.reduce(addUsage, { ...NO_USAGE, costUsd: result.total_cost_usd });
}

interface Options {
  emit: (event: AgentEvent) => void;
  places: Places;
  tasks: Tasks;
  resumeState: ResumeState;
  log: Log;
  onPermissionMode: (mode: string) => void;
  /** Claude Code exits when it cannot find the conversation that it is to resume. */
  onConversationLost: (detail: string | undefined) => void;
}

/** Turns Claude Code's output into events. */
export class StreamTranslator {
  /** The calls whose input Gatehouse itself changed, to add a ticket. */
  readonly ticketed = new Set<string>();
  readonly #options: Options;
  readonly #emit: (event: AgentEvent) => void;
  readonly #emitOnce: (event: AgentEvent) => void;
  readonly #todoCalls = new Map<string, ToolUse>();
  /** The main conversation's calls that enter or leave a worktree. */
  readonly #moves = new Set<string>();
  /** The message that each conversation is streaming. Its blocks are repeated whole, and must not be shown twice. */
  readonly #streaming = new Map<string, string>();
  #contextUsed = 0;
  #limitResetsAt?: number;

  #wholeBlocks = 0;
  #errorShown = false;
  #promptBlocked = false;
  /** True while Claude Code repeats the messages that a compaction has kept. */
  #replaying = false;

  constructor(options: Options) {
    this.#options = options;
    this.#emit = options.emit;
    this.#emitOnce = onceEach(options.emit);
  }

  subagentName(id: string | null | undefined): string | undefined {
    return this.#options.tasks.subagentName(id);
  }

  translate(message: { type: string }): void {
    switch (message.type) {
      case 'stream_event':
        return this.#delta(wire.streamEvent.parse(message));
      case 'assistant':
        return this.#assistant(wire.assistantMessage.parse(message));
      case 'user':
        return this.#toolResults(wire.userMessage.parse(message));
      case 'result':
        return this.#result(wire.resultMessage.parse(message));
      case 'system':
        return this.#system(message);
      case 'command_lifecycle': {
        const { command_uuid: id, state } = wire.commandLifecycle.parse(message);
        return state === 'started' || state === 'completed' ? this.#emit({ type: 'prompt-taken', id }) : undefined;
      }
      case 'conversation_reset':
        this.#options.resumeState.restartTotals();
        return this.#emit({ type: 'context-lost', cause: 'clear' });
      case 'rate_limit_event': {
        const { status, resetsAt } = wire.rateLimitEvent.parse(message).rate_limit_info;
        this.#limitResetsAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined;
        if (status === 'allowed_warning') this.#emitOnce(noticeOf('info', 'Claude Code is near a usage limit.'));
        return;
      }
      default:
        return this.#notice(message.type, message);
    }
  }

  #notice(kind: string, message: unknown): void {
    const events = eventsOfNotice(kind, message);
    if (!events) this.#options.log.info(`Skipped a message of the unknown kind "${kind}" from Claude Code.`);
    events?.forEach(kind === 'notification' ? this.#emitOnce : this.#emit);
  }

  #wholeText(channel: 'reply' | 'thinking', delta: string, subagent?: string): void {
    const id = `whole:${this.#wholeBlocks++}`;
    this.#emit({ type: 'text', id, channel, delta, subagent });
    this.#emit({ type: 'text-end', id });
  }

  #delta({ event, parent_tool_use_id: parent }: z.infer<typeof wire.streamEvent>): void {
    if (!parent) this.#replaying = false;
    if (event.message) this.#streaming.set(parent ?? '', event.message.id);
    const id = `${this.#streaming.get(parent ?? '')}:${event.index}`;
    if (event.type === 'content_block_stop') return this.#emit({ type: 'text-end', id });
    const delta = event.delta?.text ?? event.delta?.thinking;
    const channel = event.delta?.text ? 'reply' : 'thinking';
    if (delta) this.#emit({ type: 'text', id, channel, delta, subagent: this.subagentName(parent) });
    else if (event.delta) this.#emit({ type: 'alive' });
  }

  #assistant({
    message,
    error,
    api_error_status: status,
    parent_tool_use_id: parent,
  }: z.infer<typeof wire.assistantMessage>): void {
    if (this.#replaying && !parent) return;
    const subagent = this.subagentName(parent);
    if (!parent && !error && message.usage) this.#contextUsed = Object.values(message.usage).reduce((a, b) => a + b);
    for (const block of message.content) {
      if (block.type === 'tool_use') {
        if (isQuestionTool(block.name)) continue;
        if (!parent && /^(Enter|Exit)Worktree$/.test(block.name)) this.#moves.add(block.id);
        if (!parent && isTodoTool(block.name)) this.#todoCalls.set(block.id, block);
        this.#emit({ type: 'tool-start', call: toCall({ ...block, subagent }, this.#options.places) });
      } else if (error && block.type === 'text') {
        this.#errorShown = true;
        this.#emit(modelErrorNotice(error, status, block.text, message.stop_reason));
        if (error === 'rate_limit') this.#emit({ type: 'limit', resetsAt: this.#limitResetsAt });
      } else if (this.#streaming.get(parent ?? '') !== message.id) {
        if (block.type === 'text') this.#wholeText('reply', block.text, subagent);
        else this.#wholeText('thinking', block.thinking, subagent);
      }
    }
  }

  #toolResults({
    message,
    tool_result_meta: metas = [],
    tool_use_result: result,
  }: z.infer<typeof wire.userMessage>): void {
    if (typeof message.content === 'string') {
      const complaint = /^<local-command-stderr>(.+)<\/local-command-stderr>$/s.exec(message.content)?.[1];
      return complaint && !this.#errorShown ? this.#emit(noticeOf('warning', complaint)) : undefined;
    }
    for (const { tool_use_id: id, is_error: failed, content } of message.content) {
      const meta = metas.find((candidate) => candidate.id === id) ?? metas[0];
      const decision = meta?.permission_decision?.decision;
      const output =
        typeof content === 'string' ? content : content?.map((part) => part.text ?? `[${part.type}]`).join('\n');
      const stopped = /interrupt|cancel/.test(meta?.non_execution_kind ?? '');
      const outcome: ToolEnd['outcome'] = !failed
        ? 'done'
        : stopped
          ? 'cancelled'
          : decision === 'reject'
            ? 'denied'
            : 'failed';
      const ticketed = this.ticketed.delete(id);
      this.#emit({
        type: 'tool-end',
        id,
        outcome,
        output,
        ran: !failed || decision === 'accept',
        altered: meta?.input_changed && !ticketed,
        continues: !failed && this.#options.tasks.outlasts(id),
      });
      const todoCall = this.#todoCalls.get(id);
      const todos = todoCall && !failed ? todoEvent(todoCall, result) : undefined;
      this.#todoCalls.delete(id);
      if (todos) this.#emit(todos);
      const folder = result?.restoredCwd ?? result?.originalCwd ?? result?.worktreePath;
      if (!this.#moves.delete(id) || failed || !folder) continue;
      this.#options.places.cwd = folder;
      this.#emit({ type: 'moved', folder });
    }
  }

  #result(result: z.infer<typeof wire.resultMessage>): void {
    const detail = result.errors?.join('\n') || result.result || undefined;
    if (result.startup_failure_reason === 'resume_target_not_found') return this.#options.onConversationLost(detail);
    // No turn has begun, and the exit that follows reports the reason.
    if (result.startup_failure_reason) return;
    const totals = totalsOf(result);
    // A turn that never reached the model reports no totals at all.
    if (totals.inputTokens > 0) this.#options.resumeState.reportTotals(totals);
    const size = Math.max(0, ...Object.values(result.modelUsage).map((used) => used.contextWindow));
    if (size > 0) this.#emit({ type: 'context', used: this.#contextUsed, size });
    const outcome = result.terminal_reason?.startsWith('aborted')
      ? 'interrupted'
      : result.is_error || this.#promptBlocked
        ? 'failed'
        : 'completed';
    const earlyEnd = earlyEndNotice(result.terminal_reason);
    if (earlyEnd) this.#emit(earlyEnd);
    else if (result.is_error && outcome === 'failed' && !this.#errorShown) {
      const problem = { message: 'Claude Code could not finish this turn.', hint: 'Send your message again.', detail };
      this.#emit({ type: 'notice', level: 'error', problem });
    }
    this.#errorShown = false;
    this.#promptBlocked = false;
    this.#replaying = false;
    this.#emit({ type: 'turn-end', outcome });
  }

  #system(raw: unknown): void {
    const message = wire.systemMessage.parse(raw);
    if (message.permissionMode) this.#options.onPermissionMode(message.permissionMode);
    switch (message.subtype) {
      case 'init':
        if (message.session_id) this.#options.resumeState.setSessionId(message.session_id);
        startUpNotices(raw).forEach(this.#emitOnce);
        return message.model ? this.#emit({ type: 'model', name: message.model }) : undefined;
      case 'session_state_changed':
        return this.#emit({ type: message.state === 'idle' ? 'idle' : 'busy' });
      case 'status':
        if (message.status === 'requesting') this.#replaying = false;
        if (message.compact_error) {
          this.#errorShown = true;
          this.#emit(noticeOf('warning', 'The conversation could not be compacted.', message.compact_error));
        }
        return message.status === 'compacting'
          ? this.#emit({ type: 'activity', text: 'Compacting the conversation' })
          : undefined;
      case 'compact_boundary':
        this.#replaying = true;
        return this.#emit({ type: 'context-lost', cause: 'compact' });
      case 'api_retry': {
        const cause = message.error_status ? `error ${message.error_status}` : 'no connection';
        return this.#emit({
          type: 'activity',
          text: `Retrying after ${cause} (${message.attempt} of ${message.max_retries})`,
        });
      }
      case 'task_started':
      case 'task_updated':
      case 'task_notification':
        return this.#options.tasks.follow(raw);
      case 'local_command_output':
        return this.#wholeText('reply', message.content ?? '');
      default:
        this.#promptBlocked ||= blocksPrompt(raw);
        return this.#notice(message.subtype, raw);
    }
  }
}
