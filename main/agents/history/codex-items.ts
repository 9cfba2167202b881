import { z } from 'zod';
import type { ToolStatus } from '../../../shared/transcript.ts';
import { callOfItem } from '../codex/calls.ts';
import * as wire from '../codex/wire.ts';
import { known, maybeText, text } from '../schemas.ts';
import type { Conversation } from './conversation.ts';

/** Codex's editor extension puts the open files before the prompt, and this heading between them. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user):[^]*?\n## My request for Codex:/;
const STATUSES = new Map<unknown, ToolStatus>([
  ['declined', 'denied'],
  ['failed', 'failed'],
  ['inProgress', 'cancelled'],
  ['interrupted', 'cancelled'],
]);

const userMessage = z.object({ content: known(z.object({ type: text, text: maybeText })) });

export const typedText = (prompt: string): string => prompt.replace(EDITOR_CONTEXT, '').trim();

function add(item: wire.AnyItem, conversation: Conversation, folder: string): void {
  switch (item.type) {
    case 'userMessage': {
      const { content } = userMessage.parse(item);
      const images = content.filter(({ type }) => /image$/i.test(type)).length;
      // Codex says itself where a turn ends.
      return conversation.prompt(typedText(content.flatMap((part) => part.text ?? []).join('\n')), {
        images,
        midTurn: true,
      });
    }
    case 'agentMessage':
    case 'plan':
      return conversation.say('reply', wire.textItem.parse(item).text);
    case 'reasoning':
      return conversation.say('thinking', wire.textItem.parse(item).summary?.join('\n\n'));
    case 'contextCompaction':
      return conversation.compacted({ midTurn: true });
  }
  const call = callOfItem(item, folder);
  if (!call) return;
  const { aggregatedOutput, result, error } = wire.itemOutput.parse(item);
  const output = aggregatedOutput ?? error?.message ?? result?.content.map((part) => part.text).join('\n');
  conversation.startCall(call);
  conversation.endCall(call.id, STATUSES.get(item.status) ?? 'done', output);
}

/** Adds one of the app server's items, or counts it as skipped. */
export function addCodexItem(item: unknown, conversation: Conversation, folder: string): void {
  try {
    add(wire.anyItem.parse(item), conversation, folder);
  } catch {
    conversation.skip();
  }
}
