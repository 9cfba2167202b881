// The parts of Claude Code's stream-json protocol that Gatehouse reads. Other keys are dropped.
import { z } from 'zod';
import { known, maybeText, text } from '../schemas.ts';

const count = z.number().default(0);
const toolInput = z.record(text, z.unknown());
export type ToolInput = z.infer<typeof toolInput>;

const textBlock = z.object({ type: z.literal('text'), text });
const assistantBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('thinking'), thinking: text }),
  z.object({ type: z.literal('tool_use'), id: text, name: text, input: toolInput }),
]);
const toolResult = z.object({
  type: z.literal('tool_result'),
  tool_use_id: text,
  is_error: z.boolean().nullish(),
  content: z.union([text, z.array(z.object({ type: text, text: maybeText }))]).nullish(),
});

export const streamEvent = z.object({
  parent_tool_use_id: maybeText,
  event: z.object({
    type: text,
    index: z.number().optional(),
    message: z.object({ id: text }).optional(),
    delta: z.object({ text: maybeText, thinking: maybeText }).optional(),
  }),
});

export const assistantMessage = z.object({
  parent_tool_use_id: maybeText,
  error: maybeText,
  api_error_status: z.number().nullish(),
  message: z.object({
    id: text,
    stop_reason: maybeText,
    content: known(assistantBlock),
    usage: z
      .object({ input_tokens: count, cache_read_input_tokens: count, cache_creation_input_tokens: count })
      .optional()
      .catch(undefined),
  }),
});

export const userMessage = z.object({
  /** Each tool has a shape of its own. These keys are those of the two that change the folder. */
  tool_use_result: z
    .looseObject({ worktreePath: maybeText, originalCwd: maybeText, restoredCwd: maybeText })
    .optional()
    .catch(undefined),
  message: z.object({ content: z.union([text, known(toolResult)]) }),
  tool_result_meta: z
    .array(
      z.object({
        id: maybeText,
        input_changed: z.boolean().optional(),
        non_execution_kind: maybeText,
        permission_decision: z.object({ decision: text }).optional(),
      }),
    )
    .optional(),
});

export const resultMessage = z.object({
  is_error: z.boolean().default(false),
  terminal_reason: maybeText,
  startup_failure_reason: maybeText,
  result: maybeText,
  errors: z.array(text).optional(),
  total_cost_usd: count,
  modelUsage: z
    .record(
      text,
      z.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
        contextWindow: count,
      }),
    )
    .default({}),
});

export const systemMessage = z.object({
  subtype: text,
  session_id: maybeText,
  model: maybeText,
  permissionMode: maybeText,
  state: maybeText,
  status: maybeText,
  content: maybeText.catch(undefined),
  compact_error: maybeText,
  attempt: z.number().optional(),
  max_retries: z.number().optional(),
  error_status: z.number().nullish(),
});

export const rateLimitEvent = z.object({
  rate_limit_info: z.object({ status: text, resetsAt: z.number().optional() }),
});

export const commandLifecycle = z.object({ command_uuid: text, state: text });

export const envelope = z.looseObject({ type: text });
export const controlRequest = z.object({ request_id: text, request: z.unknown().optional() });
export const controlResponse = z.object({
  response: z.object({ request_id: text, subtype: text, response: z.unknown().optional(), error: maybeText }),
});

const origin = { agent_id: maybeText, mcp_server: z.object({ name: text }).nullish() };
export const hookCallback = z.object({
  subtype: z.literal('hook_callback'),
  input: z.object({
    hook_event_name: maybeText,
    tool_name: text,
    tool_input: toolInput,
    tool_use_id: text,
    cwd: maybeText,
    /** The skill or slash command that a shell line is in. */
    command_name: maybeText,
    ...origin,
  }),
});
export const canUseTool = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: text,
  tool_use_id: text,
  input: toolInput,
  decision_reason: maybeText,
  ...origin,
});
export const elicitation = z.object({
  subtype: z.literal('elicitation'),
  mcp_server_name: text,
  message: text,
  url: maybeText,
  requested_schema: z.unknown().optional(),
});
export const agentRequest = z.discriminatedUnion('subtype', [hookCallback, canUseTool, elicitation]);

/** Those that start with `__` are for Claude Code's own use. */
export const slashCommands = known(z.object({ name: text.regex(/^(?!__)/), description: text.optional() })).default([]);

export const initializeReply = z.object({
  claude_code_version: maybeText,
  commands: slashCommands,
  models: known(
    z.object({
      value: text,
      displayName: text,
      description: text.optional(),
      supportedEffortLevels: known(text).default([]),
    }),
  ).default([]),
  account: z
    .object({ tokenSource: maybeText, apiKeySource: maybeText, subscriptionType: maybeText, apiProvider: maybeText })
    .default({}),
});
export type Account = z.infer<typeof initializeReply>['account'];
