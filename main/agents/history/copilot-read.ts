import { z } from 'zod';
import { announcedCall } from '../copilot/calls.ts';
import { changeOfDiff } from '../file-change.ts';
import { maybeText, text } from '../schemas.ts';
import { Conversation } from './conversation.ts';
import type { Batch } from './history.ts';
import { isoTime } from './listing.ts';

/** The families of Copilot's events. Those that `add` does not name hold nothing of the conversation. */
const KNOWN =
  /^(abort$|(session|user|assistant|model|tool|tool_search|skill|subagent|hook|system|permission|user_input|elicitation|sampling|mcp|mcp_app|external_tool|command|exit_plan_mode|auto_mode_switch|workflow)\.)/;
/** A message from a skill, another agent or Copilot itself names its source. */
const TYPED_SOURCE = /^(user|command-.*)$/;

const event = z.object({
  type: text.regex(KNOWN),
  timestamp: isoTime,
  agentId: maybeText,
  data: z.looseObject({ parentToolCallId: maybeText }),
});
const userMessage = z.object({
  content: text,
  source: maybeText,
  delivery: maybeText,
  isAutopilotContinuation: z.boolean().nullish(),
  attachments: z.array(z.object({ mimeType: maybeText })).nullish(),
});
const assistantMessage = z.object({ content: text, reasoningText: maybeText });
const toolStart = z.object({
  toolCallId: text,
  toolName: text,
  arguments: z.unknown().optional(),
  mcpServerName: text.optional(),
  mcpToolName: text.optional(),
});
const toolEnd = z.object({
  toolCallId: text,
  success: z.boolean(),
  result: z.object({ content: maybeText, detailedContent: maybeText }).nullish(),
  error: z.object({ message: maybeText, code: maybeText }).nullish(),
  shellExecution: z.object({ exitCode: z.number().nullish() }).nullish(),
});
const failure = z.object({ message: text });

function addPrompt(message: z.infer<typeof userMessage>, conversation: Conversation): void {
  if (message.isAutopilotContinuation || !TYPED_SOURCE.test(message.source ?? 'user')) return;
  const images = message.attachments?.filter(({ mimeType }) => mimeType?.startsWith('image/')).length;
  conversation.prompt(message.content, { images, midTurn: message.delivery === 'steering' });
}

function addResult(end: z.infer<typeof toolEnd>, conversation: Conversation): void {
  const worked = end.success && !end.shellExecution?.exitCode;
  const status = /^(denied|rejected)$/.test(end.error?.code ?? '') ? 'denied' : worked ? 'done' : 'failed';
  const output = end.result?.content?.replace(/\n?<shellId: \S+ completed with exit code 0>$/, '');
  const call = conversation.endCall(end.toolCallId, status, output ?? end.error?.message);
  // Only the result of an edit holds its diff.
  const diff = end.result?.detailedContent;
  if (call?.action.kind === 'write' && diff?.includes('\n@@'))
    call.action.files = call.action.files.map(({ path, change }) => changeOfDiff(path, change, diff));
}

function add({ type, data }: z.infer<typeof event>, conversation: Conversation, folder: string): void {
  switch (type) {
    case 'user.message':
      return addPrompt(userMessage.parse(data), conversation);
    case 'assistant.message': {
      const { content, reasoningText } = assistantMessage.parse(data);
      conversation.say('thinking', reasoningText);
      return conversation.say('reply', content);
    }
    case 'tool.execution_start':
      return conversation.startCall(announcedCall(toolStart.parse(data), folder));
    case 'tool.execution_complete':
      return addResult(toolEnd.parse(data), conversation);
    case 'session.compaction_complete':
      return data.success ? conversation.compacted() : undefined;
    case 'session.task_complete':
      return conversation.say('reply', maybeText.parse(data.summary));
    case 'session.error':
      return conversation.fail(failure.parse(data).message);
    case 'abort':
      return conversation.endTurn('interrupted');
  }
}

/** Sub-agents' events are left out: the call that started one holds its report. */
export async function* readCopilot(
  lines: AsyncIterable<unknown>,
  folder: string,
  startedAt: number,
): AsyncGenerator<Batch> {
  const conversation = new Conversation(startedAt);
  for await (const line of lines) {
    try {
      const found = event.parse(line);
      conversation.setTime(found.timestamp);
      if (!found.agentId && !found.data.parentToolCallId) add(found, conversation, folder);
    } catch {
      conversation.skip();
    }
    yield* conversation.batches();
  }
  yield* conversation.finish();
}
