// One scripted reply as the server-sent events of each API. Every reply counts 1,000 tokens in and 200 out.
import { randomUUID } from 'node:crypto';
import type { Block } from './model.ts';

type Write = (text: string) => void;

const named = (write: Write) => (type: string, data: object) =>
  write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
const callsTools = (blocks: Block[]) => blocks.some((block) => block.type === 'tool_use');
const refuses = (blocks: Block[]) => blocks.some((block) => block.refuses);

async function streamText(block, delta: (text: string) => void) {
  if (block.text) delta(block.text);
  for await (const piece of block.pieces ?? []) delta(piece);
  await block.pauseAfter;
  if (block.rest) delta(block.rest);
}

async function messages(write: Write, blocks: Block[], model: string) {
  const emit = named(write);
  const usage = { input_tokens: 1000, output_tokens: 1 };
  emit('message_start', {
    message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage },
  });
  for (const [index, block] of blocks.entries()) {
    await block.before?.();
    const delta = (body: object) => emit('content_block_delta', { index, delta: body });
    if (block.type === 'text') {
      emit('content_block_start', { index, content_block: { type: 'text', text: '' } });
      await streamText(block, (text) => delta({ type: 'text_delta', text }));
    } else if (block.type === 'thinking') {
      emit('content_block_start', { index, content_block: { type: 'thinking', thinking: '', signature: '' } });
      delta({ type: 'thinking_delta', thinking: block.thinking });
      delta({ type: 'signature_delta', signature: 'c2lnbmVk' });
    } else {
      emit('content_block_start', { index, content_block: { ...block, input: {} } });
      delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) });
    }
    emit('content_block_stop', { index });
  }
  emit('message_delta', {
    delta: { stop_reason: refuses(blocks) ? 'refusal' : callsTools(blocks) ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: 200 },
  });
  emit('message_stop', {});
}

async function responses(write: Write, blocks: Block[]) {
  const emit = named(write);
  const id = `resp_${randomUUID()}`;
  emit('response.created', { response: { id } });
  for (const block of blocks) {
    let item;
    if (block.type === 'text') {
      item = { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content: [] };
      emit('response.output_item.added', { item });
      await streamText(block, (delta) => emit('response.output_text.delta', { delta }));
      item.content = [{ type: 'output_text', text: block.text + (block.rest ?? '') }];
    } else if (block.type === 'thinking') {
      item = { type: 'reasoning', id: `rs_${randomUUID()}`, summary: [{ type: 'summary_text', text: block.thinking }] };
    } else if (typeof block.input === 'string') {
      item = { type: 'custom_tool_call', call_id: block.id, name: block.name, input: block.input };
    } else {
      const [name, namespace] = block.name.split('/').reverse();
      item = { type: 'function_call', call_id: block.id, name, namespace, arguments: JSON.stringify(block.input) };
    }
    emit('response.output_item.done', { item });
  }
  emit('response.completed', {
    response: { id, usage: { input_tokens: 1000, output_tokens: 200, total_tokens: 1200 } },
  });
}

async function chatCompletions(write: Write, blocks: Block[], model: string) {
  const id = `chat_${randomUUID()}`;
  const emit = (delta: object, finish_reason = null, usage = undefined) =>
    write(
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', created: 0, model, choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`,
    );
  emit({ role: 'assistant' });
  let index = 0;
  for (const block of blocks) {
    if (block.type === 'text') await streamText(block, (content) => emit({ content }));
    else if (block.type === 'thinking') emit({ reasoning_content: block.thinking });
    else
      emit({
        tool_calls: [
          {
            index: index++,
            id: block.id,
            type: 'function',
            function: { name: block.name, arguments: JSON.stringify(block.input) },
          },
        ],
      });
  }
  emit({}, refuses(blocks) ? 'content_filter' : callsTools(blocks) ? 'tool_calls' : 'stop', {
    prompt_tokens: 1000,
    completion_tokens: 200,
    total_tokens: 1200,
  });
  write('data: [DONE]\n\n');
}

export const APIS = { '/v1/messages': messages, '/v1/responses': responses, '/v1/chat/completions': chatCompletions };
