// The parts of `codex app-server`'s protocol that Gatehouse reads. Other keys are dropped.
import { z } from 'zod';
import { RISK_LEVELS } from '../../../shared/action.ts';
import { known, maybeText, text } from '../schemas.ts';

/** Our name for the exec-server behind the relay. A stored thread remembers it. */
export const ENVIRONMENT_ID = 'gatehouse';

const command = z.union([text, z.array(text)]);
const anything = z.unknown().optional();
const origin = { threadId: maybeText };

export const envelope = z.object({
  id: z.union([text, z.number()]).optional(),
  method: text.optional(),
  params: anything,
  result: anything,
  error: z.object({ message: text }).optional(),
});

export const anyItem = z.looseObject({ type: text, id: text, status: maybeText });
export type AnyItem = z.infer<typeof anyItem>;
export const itemEvent = z.object({ ...origin, item: anyItem });
export const commandItem = z.object({ command, cwd: maybeText });
export const patchItem = z.object({
  changes: z.array(z.object({ path: text, kind: z.object({ type: text, move_path: maybeText }), diff: text })).min(1),
});
export const mcpItem = z.object({ server: text, tool: text, arguments: anything });
export const imageItem = z.object({ path: text });
export const itemOutput = z.object({
  aggregatedOutput: maybeText,
  result: z
    .object({ content: known(z.object({ text })) })
    .nullish()
    .catch(undefined),
  error: z.object({ message: text }).nullish().catch(undefined),
});
export const textItem = z.object({
  text: maybeText,
  clientId: maybeText,
  summary: z.array(text).nullish(),
  questions: z.array(z.object({ title: text, options: z.array(text).nullish() })).nullish(),
});
export const subagentItem = z.object({
  prompt: maybeText,
  receiverThreadIds: z.array(text).default([]),
  agentThreadId: maybeText,
  agentPath: maybeText,
});
export const delta = z.object({ ...origin, itemId: text, delta: text.default('\n\n') });
export const todosEvent = z.object({ ...origin, plan: known(z.object({ step: text, status: text })) });
export const terminalInput = z.object({ ...origin, itemId: text, stdin: text });

const turnError = z.object({ message: text, codexErrorInfo: anything });
export type TurnError = z.infer<typeof turnError>;
export const turnEvent = z.object({ ...origin, turn: z.object({ id: maybeText, status: maybeText }).default({}) });
export const statusEvent = z.object({ threadId: text, status: z.object({ type: text }) });
export const errorEvent = z.object({ error: turnError, willRetry: z.boolean().default(false) });
const tokens = z.object({ inputTokens: z.number(), outputTokens: z.number(), totalTokens: z.number() });
export const usageEvent = z.object({
  ...origin,
  tokenUsage: z.object({ total: tokens, last: tokens, modelContextWindow: z.number().nullish() }),
});
const limitWindow = z.object({ usedPercent: z.number(), resetsAt: z.number().nullish() }).nullish();
export const limitsEvent = z.object({ rateLimits: z.object({ primary: limitWindow, secondary: limitWindow }) });
export const resolvedEvent = z.object({ requestId: z.union([text, z.number()]) });

export const reviewEvent = z.object({
  ...origin,
  reviewId: text,
  targetItemId: maybeText,
  review: z.object({
    status: text,
    riskLevel: z.enum(RISK_LEVELS).nullish().catch(undefined),
    riskScore: z.number().nullish(),
    rationale: maybeText,
  }),
  action: z.looseObject({ type: text }),
});
export type ReviewEvent = z.infer<typeof reviewEvent>;

export const commandRequest = z.object({
  ...origin,
  kind: text.default('command'),
  itemId: text,
  environmentId: maybeText,
  command: command.nullish(),
  cwd: maybeText,
  reason: maybeText,
  networkApprovalContext: z.object({ host: text, protocol: text }).nullish(),
  additionalPermissions: anything,
});
export const patchRequest = z.object({ ...origin, itemId: text, reason: maybeText });
export const permissionsRequest = z.object({
  ...origin,
  itemId: text,
  reason: maybeText,
  permissions: z.record(text, z.unknown()),
});
export const questionRequest = z.object({
  questions: z.array(
    z.object({
      id: text,
      question: text,
      isOther: z.boolean().default(false),
      isSecret: z.boolean().default(false),
      options: z.array(z.object({ label: text, description: text.optional() })).nullish(),
    }),
  ),
});
export const elicitation = z.object({
  ...origin,
  serverName: text,
  message: text,
  url: maybeText,
  requestedSchema: anything,
  _meta: z.object({ codex_approval_kind: maybeText, tool_name: maybeText, tool_params: anything }).nullish(),
});

// What Codex sends to its exec-server. These keep their other keys, since they are passed on.
export const execMessage = z.looseObject({ id: envelope.shape.id, method: text.optional(), params: anything });
export const processStart = z.looseObject({
  processId: text,
  argv: z.array(text).min(1),
  metadata: z.looseObject({ ...origin, toolCallId: maybeText }).nullish(),
});
export const processWrite = z.looseObject({ processId: text, chunk: text });
export const fileRequest = z.object({ path: text, mode: anything, dataBase64: maybeText });

export const accountReply = z.object({
  account: z.object({ type: text, planType: maybeText }).nullish(),
  requiresOpenaiAuth: z.boolean().default(true),
});
const names = z.record(text, z.unknown()).nullish();
const toolOwner = z.object({ tools: names });
export type ToolOwner = z.infer<typeof toolOwner>;
const mcpServer = toolOwner.extend({ name: text, pluginId: maybeText });
export type McpServer = z.infer<typeof mcpServer>;
export const mcpServersReply = z.object({ data: z.array(mcpServer), nextCursor: maybeText });
export const configReply = z.object({
  config: z.object({
    mcp_servers: z.record(text, toolOwner).nullish(),
    plugins: names,
    apps: z.record(text, toolOwner.extend({ links: names }).nullish()).nullish(),
    sandbox_workspace_write: z
      .object({ network_access: z.boolean().nullish(), writable_roots: z.array(text).nullish() })
      .nullish(),
  }),
});
export type Config = z.infer<typeof configReply>['config'];
export const threadReply = z.object({
  thread: z.object({ id: text }),
  model: maybeText,
  approvalPolicy: z.unknown(),
  approvalsReviewer: z.unknown(),
});
