import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Action, ToolCall } from '../../../shared/action.ts';
import type { Field } from '../../../shared/question.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import type { AgentHost, Refusal, Verdict } from '../adapter.ts';
import { elicitationQuestion, openField } from '../mcp-form.ts';
import { argsOf } from '../schemas.ts';
import { shellOfArguments } from '../shell-command.ts';
import { type OpenCalls, terminalInputCall } from './calls.ts';
import type { Turns } from './turns.ts';
import * as wire from './wire.ts';

interface Parts {
  host: AgentHost;
  open: OpenCalls;
  turns: Turns;
  folder: string;
  sandboxInUse: () => SandboxEntrance | undefined;
}

interface Asking {
  threadId?: string | null;
  reason?: string | null;
  signal: AbortSignal;
  forceAskReason?: string;
}

/** Only this once: Codex's wider answers would save a rule, or let later calls past the gate. */
const decisionOf = (verdict: Verdict): object => ({ decision: verdict.allow ? 'accept' : 'decline' });

const ELSEWHERE: Refusal = {
  allow: false,
  kind: 'automatic',
  reason: `Commands run only in the environment "${wire.ENVIRONMENT_ID}".`,
};
const RULE_REASON = /^`.*` requires approval/s;

/** The only sign of `require_escalated` is its justification, which arrives as the reason. So does a Codex rule's. */
const requestToLeave = (reason: string | null | undefined): string | undefined =>
  typeof reason === 'string' && !RULE_REASON.test(reason) ? reason : undefined;

/** Answers Codex's requests. */
export class RequestHandler {
  readonly #parts: Parts;
  readonly #askedMcpCalls = new WeakSet<ToolCall>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  handle(method: string, params: unknown, signal: AbortSignal): Promise<object> | undefined {
    switch (method) {
      case 'item/commandExecution/requestApproval':
        return this.#command(wire.commandRequest.parse(params), signal).then(decisionOf);
      case 'item/fileChange/requestApproval':
        return this.#patch(wire.patchRequest.parse(params), signal).then(decisionOf);
      case 'item/permissions/requestApproval':
        return this.#permissions(wire.permissionsRequest.parse(params), signal);
      case 'item/tool/requestUserInput':
        return this.#questions(wire.questionRequest.parse(params), signal);
      case 'mcpServer/elicitation/request':
        return this.#elicitation(wire.elicitation.parse(params), signal);
      default:
        return undefined;
    }
  }

  /** For what Codex is about to do without a request. It waits until the turn is interrupted or the agent ends. */
  async approveUnasked(call: ToolCall, threadId?: string | null): Promise<Verdict> {
    const verdict = await this.#approveAlone(call, { threadId, signal: new AbortController().signal });
    // Codex has not asked, so it tells the model of no denial.
    if (!verdict.allow && verdict.kind === 'bare') await this.#parts.turns.steer(threadId, verdict.reason);
    return verdict;
  }

  async #approve(call: ToolCall, { threadId, reason, signal, forceAskReason }: Asking): Promise<Verdict> {
    const { host, open, turns } = this.#parts;
    const whole = { ...call, description: reason ?? call.description, subagent: open.subagentOf(threadId) };
    const verdict = await host.approve(whole, { signal, forceAskReason, overridden: turns.takeOverride(call.action) });
    // Codex's `decline` cannot carry a reason, so the reason is sent as a message.
    if (!verdict.allow && (verdict.kind === 'explained' || verdict.kind === 'automatic'))
      await turns.steer(threadId, verdict.reason);
    return verdict;
  }

  /** For a request that belongs to no item. Codex reports no end for it, so its row is ended here. */
  async #approveAlone(call: ToolCall, asking: Asking): Promise<Verdict> {
    const verdict = await this.#approve(call, asking);
    this.#parts.host.emit({
      type: 'tool-end',
      id: call.id,
      outcome: verdict.allow ? 'done' : 'denied',
      ran: verdict.allow,
    });
    return verdict;
  }

  async #command(request: z.infer<typeof wire.commandRequest>, signal: AbortSignal): Promise<Verdict> {
    const { open, turns, folder, sandboxInUse } = this.#parts;
    const sandboxed = sandboxInUse() !== undefined;
    const { itemId: id, kind, command, cwd, networkApprovalContext: network, additionalPermissions } = request;
    const asking = { ...request, signal };
    if (sandboxed && request.environmentId !== wire.ENVIRONMENT_ID) {
      await turns.steer(request.threadId, ELSEWHERE.reason);
      return ELSEWHERE;
    }
    if (network) {
      return this.#approveAlone(
        { id: randomUUID(), tool: 'network', action: { kind: 'url', url: `${network.protocol}://${network.host}` } },
        asking,
      );
    }
    if (kind === 'writeStdin') {
      const verdict = await this.#approveAlone(terminalInputCall(randomUUID(), command), asking);
      if (verdict.allow) open.inputAllowed.add(id);
      return verdict;
    }
    const notes = additionalPermissions ? [`With wider permissions: ${JSON.stringify(additionalPermissions)}`] : [];
    const announced = open.calls.get(id)?.action ?? { kind: 'shell', command: '', cwd: cwd ?? folder };
    const action = command ? shellOfArguments(command, cwd ?? folder, notes) : announced;
    const leaveSandbox = sandboxed ? requestToLeave(request.reason) : undefined;
    const asked = action.kind === 'shell' && leaveSandbox !== undefined ? { ...action, leaveSandbox } : action;
    const verdict = await this.#approve({ id, tool: 'commandExecution', action: asked }, asking);
    if (verdict.allow) open.commandsAllowed.add(id);
    return verdict;
  }

  async #patch(request: z.infer<typeof wire.patchRequest>, signal: AbortSignal): Promise<Verdict> {
    const { itemId: id } = request;
    const call = this.#parts.open.calls.get(id) ?? {
      id,
      tool: 'fileChange',
      action: { kind: 'other', tool: 'fileChange', args: argsOf(request) },
    };
    const forceAskReason = call.action.kind === 'write' ? undefined : 'Codex did not say what would change.';
    const verdict = await this.#approve(call, { ...request, signal, forceAskReason });
    const paths = call.action.kind === 'write' ? call.action.files.map(({ path }) => path) : [];
    if (verdict.allow) this.#parts.open.patchesAllowed.set(id, paths);
    return verdict;
  }

  async #permissions(request: z.infer<typeof wire.permissionsRequest>, signal: AbortSignal): Promise<object> {
    const permissions = Object.fromEntries(Object.entries(request.permissions).filter(([, wanted]) => wanted !== null));
    const action: Action = { kind: 'other', tool: 'Wider permissions', args: argsOf(permissions) };
    const forceAskReason = "It widens Codex's sandbox for the rest of the turn.";
    const verdict = await this.#approveAlone(
      { id: request.itemId, tool: 'request_permissions', action },
      { ...request, signal, forceAskReason },
    );
    return { permissions: verdict.allow ? permissions : {}, scope: 'turn' };
  }

  async #questions({ questions }: z.infer<typeof wire.questionRequest>, signal: AbortSignal): Promise<object> {
    const fields = questions.map(({ id, question: label, isOther, isSecret, options }): Field => {
      const choices = (options ?? []).map((option) => ({ ...option, value: option.label }));
      return isSecret
        ? { id, label, required: true, type: 'text', secret: true }
        : openField(id, label, choices, isOther);
    });
    const reply = await this.#parts.host.ask({ kind: 'form', fields }, signal);
    const answers = Object.entries(reply.allow ? reply.values : {}).map(
      ([id, value]) => [id, { answers: [String(value)] }] as const,
    );
    return { answers: Object.fromEntries(answers) };
  }

  async #elicitation(request: z.infer<typeof wire.elicitation>, signal: AbortSignal): Promise<object> {
    const { serverName: server, message, url, requestedSchema: schema, _meta: meta } = request;
    if (meta?.codex_approval_kind !== 'mcp_tool_call') {
      const reply = await this.#parts.host.ask(elicitationQuestion({ server, message, url, schema }), signal);
      return reply.allow
        ? { action: 'accept', content: url ? null : reply.values }
        : { action: 'decline', content: null };
    }
    const wanted = { kind: 'mcp', server, tool: meta.tool_name ?? message, args: argsOf(meta.tool_params) } as const;
    // The request names no item, so it belongs to the oldest such call that has not asked.
    const candidates = [...this.#parts.open.calls.values()].filter(
      (call) =>
        call.action.kind === 'mcp' &&
        call.action.server === server &&
        call.action.tool === wanted.tool &&
        !this.#askedMcpCalls.has(call),
    );
    const item = candidates.find(({ action }) => action.kind === 'mcp' && action.args === wanted.args) ?? candidates[0];
    if (item) this.#askedMcpCalls.add(item);
    const call = { id: item?.id ?? randomUUID(), tool: 'mcpToolCall', action: wanted };
    const asking = { threadId: request.threadId, signal };
    const verdict = await (item ? this.#approve(call, asking) : this.#approveAlone(call, asking));
    return verdict.allow ? { action: 'accept', content: {} } : { action: 'decline', content: null };
  }
}
