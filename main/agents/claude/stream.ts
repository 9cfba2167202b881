import type { z } from 'zod';
import { addUsage, NO_USAGE, type Usage } from '../../../shared/session.ts';
import type { Log } from '../../common/log.ts';
import type { AgentEvent, ToolEnd } from '../adapter.ts';
import { faultOfStatus, type ModelFault, modelProblem } from '../model-errors.ts';
import type { ResumeState } from '../resume-state.ts';
import { VENDOR } from './account.ts';

import { isQuestionTool } from './questions.ts';
import { type Places, toCall } from './tools.ts';
import * as wire from './wire.ts';

const FAULTS: Record<string, ModelFault> = {
  authentication_failed: 'signed-out',
  rate_limit: 'rate-limit',
  billing_error: 'billing',
};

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
  /** Sub-agents' names, by task id and by the id of the call that started them. */
  readonly #subagents = new Map<string, string>();
  readonly #backgroundCalls = new Set<string>();
  /** The main conversation's calls that enter or leave a worktree. */
  readonly #moves = new Set<string>();
  readonly #tasks = new Set<string>();
  /** The message that each conversation is streaming. Its blocks are repeated whole, and must not be shown twice. */
  readonly #streaming = new Map<string, string>();
  #contextUsed = 0;
  #limitResetsAt?: number;

  #wholeBlocks = 0;
  #errorShown = false;

  constructor(options: Options) {
    this.#options = options;
    this.#emit = options.emit;
  }

  subagentName(id: string | null | undefined): string | undefined {
    return id ? (this.#subagents.get(id) ?? 'Sub-agent') : undefined;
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
        return this.#system(wire.systemMessage.parse(message));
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
        return;
      }
      default:
        return this.#options.log.debug(`Skipped a "${message.type}" event from Claude Code.`);
    }
  }

  #delta({ event, parent_tool_use_id: parent }: z.infer<typeof wire.streamEvent>): void {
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
    const subagent = this.subagentName(parent);
    if (!parent && !error && message.usage) this.#contextUsed = Object.values(message.usage).reduce((a, b) => a + b);
    for (const block of message.content) {
      if (block.type === 'tool_use') {
        if (isQuestionTool(block.name)) continue;
        if (!parent && /^(Enter|Exit)Worktree$/.test(block.name)) this.#moves.add(block.id);
        this.#emit({ type: 'tool-start', call: toCall({ ...block, subagent }, this.#options.places) });
      } else if (error && block.type === 'text') {
        this.#errorShown = true;
        const problem = modelProblem(VENDOR, FAULTS[error] ?? faultOfStatus(status), status, block.text);
        this.#emit({ type: 'notice', level: 'error', problem });
        if (error === 'rate_limit') this.#emit({ type: 'limit', resetsAt: this.#limitResetsAt });
      } else if (this.#streaming.get(parent ?? '') !== message.id) {
        const id = `whole:${this.#wholeBlocks++}`;
        const [channel, delta] =
          block.type === 'text' ? (['reply', block.text] as const) : (['thinking', block.thinking] as const);
        this.#emit({ type: 'text', id, channel, delta, subagent });
        this.#emit({ type: 'text-end', id });
      }
    }
  }

  #toolResults({
    message,
    tool_result_meta: metas = [],
    tool_use_result: result,
  }: z.infer<typeof wire.userMessage>): void {
    for (const { tool_use_id: id, is_error: failed, content } of message.content) {
      // A background sub-agent's call returns at once. Its row ends with the sub-agent.
      if (this.#backgroundCalls.has(id) && !failed) continue;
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
      });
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
      : result.is_error
        ? 'failed'
        : 'completed';
    if (outcome === 'failed' && !this.#errorShown) {
      const problem = { message: 'Claude Code could not finish this turn.', hint: 'Send your message again.', detail };
      this.#emit({ type: 'notice', level: 'error', problem });
    }
    this.#errorShown = false;
    this.#emit({ type: 'turn-end', outcome });
  }

  #system(message: z.infer<typeof wire.systemMessage>): void {
    if (message.permissionMode) this.#options.onPermissionMode(message.permissionMode);
    switch (message.subtype) {
      case 'init':
        if (message.session_id) this.#options.resumeState.setSessionId(message.session_id);
        return message.model ? this.#emit({ type: 'model', name: message.model }) : undefined;
      case 'session_state_changed':
        return this.#emit({ type: message.state === 'idle' ? 'idle' : 'busy' });
      case 'status':
        return message.status === 'compacting'
          ? this.#emit({ type: 'activity', text: 'Compacting the conversation' })
          : undefined;
      case 'compact_boundary':
        return this.#emit({ type: 'context-lost', cause: 'compact' });
      case 'api_retry': {
        const cause = message.error_status ? `error ${message.error_status}` : 'no connection';
        return this.#emit({
          type: 'activity',
          text: `Retrying after ${cause} (${message.attempt} of ${message.max_retries})`,
        });
      }
      case 'task_started':
      case 'task_notification':
        return this.#task(message);
      default:
        return this.#options.log.debug(`Skipped a "system/${message.subtype}" event from Claude Code.`);
    }
  }

  #task({
    subtype,
    task_id,
    tool_use_id: id,
    task_type,
    description,
    is_backgrounded,
    status,
    summary,
  }: z.infer<typeof wire.systemMessage>): void {
    if (task_id && subtype === 'task_started') this.#tasks.add(task_id);
    else this.#tasks.delete(task_id ?? '');
    this.#emit({ type: 'background', tasks: this.#tasks.size });
    if (!id) return;
    if (subtype === 'task_started' && task_type === 'local_agent') {
      for (const key of [task_id ?? id, id]) this.#subagents.set(key, description ?? 'Sub-agent');
      if (is_backgrounded) this.#backgroundCalls.add(id);
    } else if (subtype === 'task_notification' && this.#backgroundCalls.has(id)) {
      const outcome = status === 'completed' ? 'done' : status === 'failed' ? 'failed' : 'cancelled';
      this.#emit({ type: 'tool-end', id, outcome, output: summary ?? undefined, ran: true });
    }
  }
}
