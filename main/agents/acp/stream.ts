import type * as acp from '@agentclientprotocol/sdk';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { z } from 'zod';
import type { AgentHost, StartOptions } from '../adapter.ts';
import { faultOfStatus, modelProblem, type Vendor } from '../model-errors.ts';
import { noticeOf } from '../notices.ts';
import { todoList } from '../todos.ts';
import { lacksArguments, merged, outputOf, toCall } from './calls.ts';
import { isCommandsFolderRequest, narrowedToFile } from './folder-request.ts';
import type { Preset } from './presets.ts';

const CANCELLED: acp.RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };
const LATE_ARGUMENTS_MS = 1000;
const todoArguments = z.object({ todos: todoList });
/** OpenCode's words for a call that it rejects before it asks. */
const REJECTED = /^The \w+ tool was called with invalid arguments/;

/** OpenCode reports a call to a tool that does not exist as completed. */
const isUnknownTool = ({ kind, title }: acp.ToolCallUpdate): boolean => kind === 'other' && title === 'Invalid Tool';

/** The conversation takes the first three. The rest repeat what is known, or need a capability that is not asked for. */
type NotForTranscript =
  | `${'available_commands' | 'current_mode' | 'config_option' | 'session_info' | 'subagent'}_update`
  | `${'user_message' | 'compaction_summary' | 'session_message'}_chunk`
  | 'session_message';

export type StreamOptions = Pick<StartOptions, 'folder' | 'sandbox'> & Pick<Preset, 'purposeOf'>;

/** Turns one turn's updates into events, and its permission requests into calls for the gate. */
export class StreamTranslator {
  failed = false;
  interrupted = false;
  /** ACP does not tell a handler that its request has lapsed. */
  #turn = new AbortController();
  readonly #host: AgentHost;
  readonly #folder: string;
  readonly #sandboxed: boolean;
  readonly #purposeOf: StreamOptions['purposeOf'];
  readonly #vendor: Vendor;
  readonly #uses = new Map<string, acp.ToolCallUpdate>();
  /** Emits a call's id with each update of it. */
  readonly #updates = new EventEmitter();
  readonly #asked = new Set<string>();
  readonly #refused = new Set<string>();
  #text?: { id: string; channel: 'reply' | 'thinking' };
  #costUsd = 0;

  constructor(host: AgentHost, { folder, sandbox, purposeOf }: StreamOptions, vendor: Vendor) {
    this.#host = host;
    this.#folder = folder;
    this.#sandboxed = sandbox !== undefined;
    this.#purposeOf = purposeOf;
    this.#vendor = vendor;
  }

  endTurn(): void {
    this.#endText();
    this.#turn.abort();
    this.#turn = new AbortController();
    this.failed = false;
    for (const seen of [this.#uses, this.#asked, this.#refused]) seen.clear();
  }

  fail(message: string, signedOut = false): void {
    this.failed = true;
    const status = Number(/\b(401|402|403|429)\b/.exec(message)?.[1]) || undefined;
    const fault =
      signedOut || /authentication failed/i.test(message)
        ? 'signed-out'
        : /rate limit/i.test(message)
          ? 'rate-limit'
          : faultOfStatus(status);
    this.#host.emit({ type: 'notice', level: 'error', problem: modelProblem(this.#vendor, fault, status, message) });
    if (fault === 'rate-limit') this.#host.emit({ type: 'limit' });
  }

  refused(): void {
    this.failed = true;
    this.#host.emit({ type: 'notice', level: 'error', problem: modelProblem(this.#vendor, 'refusal', undefined, '') });
  }

  translate(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const delta = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`;
        return this.#chunk(update.sessionUpdate === 'agent_message_chunk' ? 'reply' : 'thinking', delta);
      }
      case 'tool_call':
      case 'tool_call_update':
        return this.#tool(update);
      case 'usage_update': {
        const total = update.cost?.currency === 'USD' ? update.cost.amount : 0;
        if (total > this.#costUsd)
          this.#host.emit({
            type: 'usage',
            usage: { inputTokens: 0, outputTokens: 0, costUsd: total - this.#costUsd },
          });
        this.#costUsd = total;
        return this.#host.emit({ type: 'context', used: update.used, size: update.size });
      }
      case 'plan':
        return this.#host.emit({ type: 'todos', todos: todoList.parse(update.entries) });
      case 'plan_update':
        if (update.plan.type === 'items')
          return this.#host.emit({ type: 'todos', todos: todoList.parse(update.plan.entries) });
        return this.#chunk('reply', update.plan.content);
      case 'plan_removed':
        return this.#host.emit({ type: 'todos', todos: [] });
      case 'notice': {
        const level = update.severity === 'error' || update.severity === 'warning' ? update.severity : 'info';
        return this.#host.emit(noticeOf(level, update.title, update.description));
      }
      case 'compaction_update':
        if (update.error)
          this.#host.emit(noticeOf('warning', 'The conversation could not be compacted.', update.error));
        return update.status === 'completed' ? this.#host.emit({ type: 'context-lost', cause: 'compact' }) : undefined;
      default:
        update.sessionUpdate satisfies NotForTranscript;
        return this.#host.emit({ type: 'alive' });
    }
  }

  async permission({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const id = toolCall.toolCallId;
    const pick = (kind: acp.PermissionOptionKind): acp.RequestPermissionResponse | undefined => {
      const optionId = options.find((option) => option.kind === kind)?.optionId;
      return optionId === undefined ? undefined : { outcome: { outcome: 'selected', optionId } };
    };
    this.#endText();
    const { signal } = this.#turn;
    const announced = await this.#announced(id);
    // The command itself asks next.
    if (this.#sandboxed && isCommandsFolderRequest(toolCall, announced)) return pick('allow_once') ?? CANCELLED;
    this.#asked.add(id);
    const narrowed = this.#sandboxed ? narrowedToFile(toolCall, announced) : undefined;
    const call = toCall(narrowed ?? merged(announced, toolCall), this.#folder, this.#purposeOf);
    // `allow_always` would let later calls past the gate, so it takes the person's own answer.
    const forceAskReason = pick('allow_once')
      ? undefined
      : `${this.#vendor.name} offers no way to allow this only once, and may not ask again.`;
    const verdict = await this.#host.approve(call, { signal, forceAskReason });
    if (verdict.allow) return pick('allow_once') ?? pick('allow_always') ?? CANCELLED;
    this.#refused.add(id);
    return (verdict.kind !== 'void' && pick('reject_once')) || CANCELLED;
  }

  /** A request can overtake the update that has the call's arguments. */
  async #announced(id: string): Promise<acp.ToolCallUpdate | undefined> {
    const use = this.#uses.get(id);
    if (use && lacksArguments(use))
      await once(this.#updates, `call ${id}`, { signal: AbortSignal.timeout(LATE_ARGUMENTS_MS) }).catch(
        () => undefined,
      );
    return this.#uses.get(id);
  }

  #chunk(channel: 'reply' | 'thinking', delta: string): void {
    // Copilot sends its errors and retries as if the model had said them, each in one chunk.
    if (
      channel === 'reply' &&
      !this.#text &&
      /^Error: .*(\b(40[123]|429|5\d\d)\b|authenticat|rate limit)/is.test(delta)
    )
      return this.fail(delta.slice('Error: '.length));
    if (channel === 'reply' && !this.#text && /^Info: (Operation cancelled|.*retry)/is.test(delta))
      return this.#host.emit({ type: 'activity', text: delta.slice('Info: '.length) });
    if (this.#text?.channel !== channel) this.#endText();
    this.#text ??= { id: randomUUID(), channel };
    this.#host.emit({ type: 'text', ...this.#text, delta });
  }

  #endText(): void {
    if (this.#text) this.#host.emit({ type: 'text-end', id: this.#text.id });
    this.#text = undefined;
  }

  #tool(update: acp.ToolCallUpdate): void {
    const id = update.toolCallId;
    const earlier = this.#uses.get(id);
    const titleIsName = this.#purposeOf && !earlier && (update.kind === 'other' || update.kind === 'search');
    const use = merged(earlier, titleIsName ? { name: update.title, ...update } : update);
    this.#uses.set(id, use);
    this.#updates.emit(`call ${id}`);
    this.#endText();
    // What the gate judged stays on screen. Until then, each update can say more about the call.
    if (!this.#asked.has(id))
      this.#host.emit({ type: 'tool-start', call: toCall(use, this.#folder, this.#purposeOf), revised: true });
    if (use.status !== 'completed' && use.status !== 'failed') return;
    const done = use.status === 'completed' && !isUnknownTool(use);
    const output = outputOf(use);
    const refused = this.#refused.has(id) || (!this.#asked.has(id) && REJECTED.test(output ?? ''));
    // A command that failed has still run, unless it was refused.
    const ran = done || (use.kind === 'execute' && !refused && !this.#turn.signal.aborted);
    // OpenCode calls an interrupted command completed, even one that it ended before the sandbox saw it start.
    const outcome = this.interrupted && use.kind === 'execute' ? 'cancelled' : done ? 'done' : 'failed';
    this.#host.emit({ type: 'tool-end', id, outcome, output, ran });
    // OpenCode keeps its to-do list with a tool, and sends no plan.
    const todos = done && use.name === 'todowrite' ? todoArguments.safeParse(use.rawInput).data?.todos : undefined;
    if (todos) this.#host.emit({ type: 'todos', todos, callId: id });
  }
}
