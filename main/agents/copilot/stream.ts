import type { SessionEvent } from '@github/copilot-sdk';
import { EventEmitter, once } from 'node:events';
import type { ToolCall } from '../../../shared/action.ts';
import type { AgentEvent, Prompt, ToolEnd } from '../adapter.ts';
import { faultOfStatus, type ModelFault, modelProblem } from '../model-errors.ts';
import { noticeOf, onceEach } from '../notices.ts';
import { announcedCall } from './calls.ts';
import { VENDOR } from './client.ts';
import { eventsOfNotice } from './notices.ts';
import type { SideWork } from './side-work.ts';

const ANNOUNCEMENT_MS = 1000;
const FAULTS: Record<string, ModelFault> = {
  authentication: 'signed-out',
  authorization: 'signed-out',
  rate_limit: 'rate-limit',
  quota: 'rate-limit',
  context_limit: 'too-long',
  refusal: 'refusal',
};

type DataOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>['data'];

/** Turns the SDK's events into ours. */
export class StreamTranslator {
  readonly calls = new Map<string, ToolCall>();
  /** Prompts that Copilot has not taken up yet. */
  readonly sent: Prompt[] = [];
  readonly #emit: (event: AgentEvent) => void;
  readonly #folder: string;
  readonly #subagents = new Map<string, string>();
  /** Emits each call's id as the call is announced. */
  readonly #announcements = new EventEmitter();
  readonly #streamed = new Set<string>();
  /** Copilot does not tell a handler that its request has lapsed. */
  #turn?: AbortController;
  #failed = false;
  readonly #sideWork: SideWork;
  readonly #emitOnce: (event: AgentEvent) => void;

  constructor(emit: (event: AgentEvent) => void, folder: string, sideWork: SideWork) {
    this.#sideWork = sideWork;
    this.#emitOnce = onceEach(emit);
    this.#emit = emit;
    this.#folder = folder;
  }

  get inTurn(): boolean {
    return this.#turn !== undefined;
  }

  /** A sub-agent's events travel apart from its requests, and can come after them. */
  async announced(id: string): Promise<ToolCall | undefined> {
    if (!this.calls.has(id))
      await once(this.#announcements, `call ${id}`, { signal: AbortSignal.timeout(ANNOUNCEMENT_MS) }).catch(
        () => undefined,
      );
    return this.calls.get(id);
  }

  /** Aborted when the turn ends. */
  beginTurn(): AbortSignal {
    if (!this.#turn) this.#emit({ type: 'busy' });
    return (this.#turn ??= new AbortController()).signal;
  }

  endTurn(aborted: boolean): void {
    if (this.#turn)
      this.#emit({ type: 'turn-end', outcome: aborted ? 'interrupted' : this.#failed ? 'failed' : 'completed' });
    this.#turn?.abort();
    this.#turn = undefined;
    this.#failed = false;
    this.calls.clear();
    this.#streamed.clear();
    this.#emit({ type: 'idle' });
  }

  fail(message: string, errorType = '', status?: number): void {
    this.#failed = true;
    const fault = FAULTS[errorType] ?? (/No GitHub OAuth token/.test(message) ? 'signed-out' : faultOfStatus(status));
    this.#emit({ type: 'notice', level: 'error', problem: modelProblem(VENDOR, fault, status, message) });
    if (fault === 'rate-limit') this.#emit({ type: 'limit' });
  }

  translate(event: SessionEvent): void {
    const subagent = event.agentId ? (this.#subagents.get(event.agentId) ?? 'Sub-agent') : undefined;
    switch (event.type) {
      case 'user.message': {
        this.beginTurn();
        const place = subagent ? -1 : this.sent.findIndex(({ text }) => text.trim() === event.data.content.trim());
        return this.sent.splice(0, place + 1).forEach(({ id }) => this.#emit({ type: 'prompt-taken', id }));
      }
      case 'assistant.turn_start':
        this.beginTurn();
        return;
      case 'assistant.message_delta':
        return this.#text(event.data.messageId, 'reply', event.data.deltaContent, subagent);
      case 'assistant.reasoning_delta':
        return this.#text(event.data.reasoningId, 'thinking', event.data.deltaContent, subagent);
      case 'assistant.message':
        return this.#textEnd(event.data.messageId, 'reply', event.data.content, subagent);
      case 'assistant.reasoning':
        return this.#textEnd(event.data.reasoningId, 'thinking', event.data.content, subagent);
      case 'subagent.started':
        this.#subagents.set(event.agentId ?? '', event.data.agentDescription || event.data.agentDisplayName);
        return this.#sideWork.subagentAtWork(event.data.toolCallId, true);
      case 'subagent.completed':
      case 'subagent.failed':
        this.#sideWork.subagentAtWork(event.data.toolCallId, false);
        return eventsOfNotice(event).forEach(this.#emit);
      case 'session.background_tasks_changed':
        return this.#sideWork.tasksChanged();
      case 'system.notification': {
        const { kind } = event.data;
        return kind.type === 'shell_completed' ? this.#sideWork.shellEnded(kind.shellId, kind.exitCode) : undefined;
      }
      case 'session.todos_changed':
        return subagent
          ? undefined
          : this.#sideWork.todosChanged([...this.calls.values()].findLast(({ tool }) => tool === 'sql')?.id);
      case 'tool.execution_start': {
        if (event.data.toolName === 'ask_user') return;
        // Copilot itself, and no model, reads a command that has ended. That output goes on the command's own row.
        if (/^read_(bash|powershell)$/.test(event.data.toolName) && event.data.model === undefined) return;
        const call = { ...announcedCall(event.data, this.#folder), subagent };
        this.calls.set(call.id, call);
        this.#announcements.emit(`call ${call.id}`);
        return this.#emit({ type: 'tool-start', call });
      }
      case 'tool.execution_complete':
        return this.#toolEnd(event.data);
      case 'assistant.usage': {
        const { model, inputTokens = 0, outputTokens = 0 } = event.data;
        if (!subagent) this.#emit({ type: 'model', name: model });
        if (event.data.contentFilterTriggered) this.fail('', 'refusal');
        // Its `cost` counts premium requests, not dollars.
        return this.#emit({ type: 'usage', usage: { inputTokens, outputTokens, costUsd: 0 } });
      }
      case 'session.usage_info':
        return subagent
          ? undefined
          : this.#emit({ type: 'context', used: event.data.currentTokens, size: event.data.tokenLimit });
      case 'session.compaction_start':
        return this.#emit({ type: 'activity', text: 'Compacting the conversation' });
      case 'session.compaction_complete':
        if (subagent) return;
        return this.#emit(
          event.data.success
            ? { type: 'context-lost', cause: 'compact' }
            : noticeOf('warning', 'The conversation could not be compacted.', event.data.error),
        );
      case 'assistant.streaming_delta':
      case 'assistant.tool_call_delta':
      case 'tool.execution_partial_result':
      case 'tool.execution_progress':
        return this.#emit({ type: 'alive' });
      case 'assistant.idle':
        return !subagent && this.#sideWork.onlyShellsRun && this.sent.length === 0
          ? this.endTurn(event.data.aborted === true)
          : undefined;
      case 'session.error':
        return this.fail(event.data.message, event.data.errorType, event.data.statusCode);
      case 'session.idle':
        return subagent ? undefined : this.endTurn(event.data.aborted === true);
      default:
        if ((event.type as string) === 'assistant.turn_retry')
          this.#emit({ type: 'activity', text: 'Retrying after an error' });
        eventsOfNotice(event).forEach(event.type.includes('mcp_server') ? this.#emitOnce : this.#emit);
    }
  }

  #text(id: string, channel: 'reply' | 'thinking', delta: string, subagent?: string): void {
    this.#streamed.add(id);
    this.#emit({ type: 'text', id, channel, delta, subagent });
  }

  #textEnd(id: string, channel: 'reply' | 'thinking', whole: string, subagent?: string): void {
    if (!this.#streamed.has(id)) this.#text(id, channel, whole, subagent);
    this.#emit({ type: 'text-end', id });
  }

  #toolEnd({ toolCallId: id, success, result, error, shellExecution }: DataOf<'tool.execution_complete'>): void {
    const refused = error?.code === 'denied' || error?.code === 'rejected';
    const outcome: ToolEnd['outcome'] = refused ? 'denied' : success && !shellExecution?.exitCode ? 'done' : 'failed';
    const output = (result?.content ?? error?.message)?.replace(/\n?<shellId: \S+ completed with exit code 0>$/, '');
    const continues =
      success && this.calls.get(id)?.action.kind === 'shell' && this.#sideWork.outlasts(id, output ?? '');
    this.calls.delete(id);
    this.#emit({ type: 'tool-end', id, outcome, output, ran: success, continues });
  }
}
