import type { SessionConfig } from '@github/copilot-sdk';
import { randomUUID } from 'node:crypto';
import type { ToolCall } from '../../../shared/action.ts';
import type { AgentHost } from '../adapter.ts';
import { elicitationQuestion, openField } from '../mcp-form.ts';
import { ASKS_BY_ITSELF, requestedAction } from './calls.ts';
import type { StreamTranslator } from './stream.ts';

type Handlers = Required<
  Pick<SessionConfig, 'hooks' | 'onPermissionRequest' | 'onUserInputRequest' | 'onElicitationRequest'>
>;

/** Everything that Copilot can ask. A resumed session that lacks these hangs. */
export function requestHandlers(host: AgentHost, stream: StreamTranslator, folder: string): Handlers {
  /** A read outside the repository asks twice for the same thing. */
  const allowedReads = new WeakMap<ToolCall, string>();
  return {
    hooks: {
      onPreToolUse: ({ toolName }) => (ASKS_BY_ITSELF.test(toolName) ? undefined : { permissionDecision: 'ask' }),
    },

    async onPermissionRequest(request) {
      const signal = stream.beginTurn();
      const id = request.toolCallId ?? randomUUID();
      const announced = request.toolCallId ? await stream.announced(id) : undefined;
      const read = request.kind === 'read' ? request.path : undefined;
      if (announced && read && allowedReads.get(announced) === read) return { kind: 'approve-once' };

      const action = await requestedAction(request, announced?.action, folder);
      const verdict = await host.approve({ tool: request.kind, ...announced, id, action }, { signal });
      if (!request.toolCallId)
        host.emit({ type: 'tool-end', id, outcome: verdict.allow ? 'done' : 'denied', ran: verdict.allow });
      if (verdict.allow && announced && read) allowedReads.set(announced, read);
      if (verdict.allow) return { kind: 'approve-once' };
      // A rejection without feedback would end the turn.
      return verdict.kind === 'void' ? { kind: 'reject' } : { kind: 'reject', feedback: verdict.reason };
    },

    async onUserInputRequest({ question, choices = [], allowFreeform = true }) {
      const field = openField(
        'answer',
        question,
        choices.map((value) => ({ value, label: value })),
        allowFreeform,
      );
      const reply = await host.ask({ kind: 'form', fields: [field] }, stream.beginTurn());
      const answer = reply.allow ? String(reply.values.answer) : 'The user declined to answer.';
      return { answer, wasFreeform: !choices.includes(answer) };
    },

    async onElicitationRequest({ elicitationSource: server, message, url, requestedSchema: schema }) {
      // A server can ask as it starts, outside any turn.
      const signal = stream.inTurn ? stream.beginTurn() : new AbortController().signal;
      const reply = await host.ask(elicitationQuestion({ server, message, url, schema }), signal);
      return reply.allow ? { action: 'accept', content: reply.values } : { action: 'decline' };
    },
  };
}
