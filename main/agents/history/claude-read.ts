import { stripVTControlCharacters } from 'node:util';
import type { ToolStatus } from '../../../shared/transcript.ts';
import { type Places, toCall } from '../claude/tools.ts';
import { liveLines } from './claude-branch.ts';
import { userTextOf } from './claude-prompts.ts';
import { type Row, rowOf } from './claude-rows.ts';
import { Conversation } from './conversation.ts';
import type { Batch } from './history.ts';

type RowOf<Type> = Extract<Row, { type: Type }>;

function statusOfError(output: string, decision: string | undefined): ToolStatus {
  if (decision === 'reject' || output.startsWith("The user doesn't want to proceed")) return 'denied';
  return output.includes('[Request interrupted by user') ? 'cancelled' : 'failed';
}

function addResults({ message, permissionDecision }: RowOf<'user'>, conversation: Conversation): void {
  for (const block of message.content) {
    if (block.type !== 'tool_result') continue;
    const status = block.is_error ? statusOfError(block.content ?? '', permissionDecision?.decision) : 'done';
    conversation.endCall(block.tool_use_id, status, block.content);
  }
}

function addReply(row: RowOf<'assistant'>, conversation: Conversation, places: Places): void {
  for (const block of row.message.content) {
    if (block.type === 'thinking') conversation.say('thinking', block.thinking);
    if (block.type === 'tool_use') conversation.startCall(toCall(block, { ...places, cwd: row.cwd ?? places.cwd }));
    if (block.type !== 'text') continue;
    if (row.isApiErrorMessage) conversation.fail(block.text);
    // Claude Code writes this itself, to close a turn that was cut off.
    else if (row.message.model !== '<synthetic>' || block.text !== 'No response requested.')
      conversation.say('reply', block.text);
  }
}

function addRow(row: Row, conversation: Conversation, places: Places): void {
  if (row.type === 'assistant') return addReply(row, conversation, places);
  if (row.type === 'system' && row.subtype === 'turn_duration') return conversation.endTurn();
  if (row.type === 'system' && row.subtype === 'compact_boundary') return conversation.compacted();
  const said = userTextOf(row);
  if (!said) return;
  if (said.kind === 'interruption') return conversation.endTurn('interrupted');
  if (said.kind !== 'output')
    return conversation.prompt(said.text, { images: said.images, midTurn: row.type === 'attachment' });
  if (said.text)
    conversation.notice('info', { message: 'The command printed this.', detail: stripVTControlCharacters(said.text) });
}

/** `lines` is read twice: for the shape of the tree, and then for the words of its live branch. */
export async function* readClaude(
  lines: () => AsyncIterable<unknown>,
  places: Places,
  startedAt: number,
): AsyncGenerator<Batch> {
  const live = await liveLines(lines());
  const conversation = new Conversation(startedAt);
  let line = -1;
  for await (const value of lines()) {
    line++;
    const row = rowOf(value);
    if (!row) conversation.skip();
    if (!row || row === 'bookkeeping') continue;
    conversation.setTime(row.timestamp);
    try {
      // The results of parallel calls hang beside the branch.
      if (row.type === 'user') addResults(row, conversation);
      if (live.has(line)) addRow(row, conversation, places);
    } catch {
      // Arguments can be nested too deeply to print.
      conversation.skip();
    }
    yield* conversation.batches();
  }
  yield* conversation.finish();
}
