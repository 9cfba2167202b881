import { stripVTControlCharacters } from 'node:util';
import type { z } from 'zod';
import type { ToolCall } from '../../../shared/action.ts';
import type { AgentHost, Verdict } from '../adapter.ts';
import { elicitationQuestion } from '../mcp-form.ts';
import { isQuestionTool, toQuestion, withAnswers } from './questions.ts';
import { withTicket } from './sandbox.ts';
import { SHELL_LINE_EVENT, SHELL_LINE_HOOK, type ShellLines } from './shell-lines.ts';
import type { StreamTranslator } from './stream.ts';
import { type Places, toExactCall } from './tools.ts';
import { agentRequest, type canUseTool, type elicitation, type hookCallback, type ToolInput } from './wire.ts';

/** Sent with `initialize`. Every tool call then comes to `#hook` first, and is blocked if that fails. */
export const HOOKS = {
  PreToolUse: [{ hookCallbackIds: ['gate'], onFailure: 'block' }],
  [SHELL_LINE_EVENT]: [SHELL_LINE_HOOK],
};

const hookAnswer = (
  permissionDecision: string,
  permissionDecisionReason?: string,
  updatedInput?: ToolInput,
): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason, updatedInput },
});

const permissionAnswer = (verdict: Verdict, updatedInput: ToolInput): object =>
  verdict.allow ? { behavior: 'allow', updatedInput } : { behavior: 'deny', message: verdict.reason };

/** What the hook saw of a call. Only the hook is told the folder that a call would run in. */
interface Screened {
  places: Places;
  allowed: boolean;
  /** Set if the hook added a ticket to the input. */
  ticketed?: { before: ToolInput; after: ToolInput };
}

/** Answers Claude Code's requests. Hooks time out, so the hook decides at once and the waiting is in `can_use_tool`. */
export class RequestHandler {
  readonly #host: AgentHost;
  readonly #places: Places;
  readonly #stream: StreamTranslator;
  readonly #shellLines: ShellLines;
  readonly #screened = new Map<string, Screened>();

  constructor(host: AgentHost, places: Places, stream: StreamTranslator, shellLines: ShellLines) {
    this.#host = host;
    this.#places = places;
    this.#stream = stream;
    this.#shellLines = shellLines;
  }

  async handle(raw: unknown, signal: AbortSignal): Promise<object> {
    const request = agentRequest.parse(raw);
    if (request.subtype === 'hook_callback') return this.#hook(request, signal);
    return request.subtype === 'can_use_tool' ? this.#permission(request, signal) : this.#form(request, signal);
  }

  async #hook({ input: use }: z.infer<typeof hookCallback>, signal: AbortSignal): Promise<object> {
    if (isQuestionTool(use.tool_name)) return hookAnswer('ask');
    const places = { ...this.#places, cwd: use.cwd ?? this.#places.cwd };
    const call = await toExactCall(
      {
        id: use.tool_use_id,
        name: use.tool_name,
        input: use.tool_input,
        server: use.mcp_server?.name,
        subagent: this.#stream.subagentName(use.agent_id),
      },
      places,
    );
    if (use.hook_event_name === SHELL_LINE_EVENT)
      return this.#shellLines.decide({ ...call, description: `A line of /${use.command_name ?? 'a skill'}` }, signal);
    const verdict = await this.#host.screen(call);
    const after = verdict === 'ask' ? undefined : this.#inputToLeave(call, use.tool_input, verdict);
    const ticketed = after && { before: use.tool_input, after };
    this.#screened.set(call.id, { places, allowed: verdict !== 'ask' && verdict.allow, ticketed });
    if (verdict === 'ask') return hookAnswer('ask');
    return verdict.allow ? hookAnswer('allow', undefined, after) : hookAnswer('deny', verdict.reason);
  }

  async #permission(request: z.infer<typeof canUseTool>, signal: AbortSignal): Promise<object> {
    const { tool_use_id: id, tool_name: name } = request;
    const screened = this.#screened.get(id);
    const ticketed = screened?.ticketed;
    // Claude Code's own settings can ask about a call that the hook has allowed. The person sees it as the model wrote it.
    const input = ticketed && ticketed.after.command === request.input.command ? ticketed.before : request.input;
    if (isQuestionTool(name)) {
      const reply = await this.#host.ask(toQuestion(name, input), signal);
      return permissionAnswer(reply, withAnswers(name, input, reply.allow ? reply.values : {}));
    }
    const call = await toExactCall(
      { id, name, input, server: request.mcp_server?.name, subagent: this.#stream.subagentName(request.agent_id) },
      screened?.places ?? this.#places,
    );
    const reason = request.decision_reason ? ` ${stripVTControlCharacters(request.decision_reason)}` : '';
    const forceAskReason = screened?.allowed ? `Claude Code's own settings ask about this call.${reason}` : undefined;
    const verdict = await this.#host.approve(call, { signal, forceAskReason });
    return permissionAnswer(verdict, this.#inputToLeave(call, input, verdict) ?? input);
  }

  /** The input with its ticket, if the command may leave the sandbox. PowerShell does not pass the shim, and needs none. */
  #inputToLeave({ id, action }: ToolCall, input: ToolInput, verdict: Verdict): ToolInput | undefined {
    if (!verdict.allow || !verdict.ticket || action.kind !== 'shell' || action.dialect) return undefined;
    this.#stream.ticketed.add(id);
    return withTicket(input, action.command, verdict.ticket);
  }

  async #form(request: z.infer<typeof elicitation>, signal: AbortSignal): Promise<object> {
    const { mcp_server_name: server, message, url, requested_schema: schema } = request;
    const reply = await this.#host.ask(elicitationQuestion({ server, message, url, schema }), signal);
    return reply.allow ? { action: 'accept', content: url ? undefined : reply.values } : { action: 'decline' };
  }
}
