// One reply as the server-sent events of each API that an agent speaks: a tool call, or else "Done."

export interface ScriptedCall {
  id: string;
  name: string;
  input: object;
}

const DONE = 'Done.';

const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, value: object = {}): string => `event: ${type}\n${data({ type, ...value })}`;

function messages(call: ScriptedCall | undefined): string[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = call ? 'msg_call' : 'msg_done';
  const block = call ? { type: 'tool_use', ...call, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: DONE };
  return [
    event('message_start', { message: { id, type: 'message', role: 'assistant', model: 'trial', content: [], usage } }),
    event('content_block_start', { index: 0, content_block: block }),
    event('content_block_delta', { index: 0, delta }),
    event('content_block_stop', { index: 0 }),
    event('message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage }),
    event('message_stop'),
  ];
}

function responses(call: ScriptedCall | undefined): string[] {
  const response = { id: call ? 'resp_call' : 'resp_done' };
  const item = call
    ? { type: 'function_call', call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }
    : { type: 'message', id: 'msg_done', role: 'assistant', content: [{ type: 'output_text', text: DONE }] };
  return [
    event('response.created', { response }),
    event('response.output_item.done', { item }),
    event('response.completed', { response }),
  ];
}

function chatCompletions(call: ScriptedCall | undefined): string[] {
  const id = call ? 'chat_call' : 'chat_done';
  const chunk = (delta: object, finish_reason: string | null): string =>
    data({
      id,
      object: 'chat.completion.chunk',
      created: 0,
      model: 'trial',
      choices: [{ index: 0, delta, finish_reason }],
    });
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: call.id, type: 'function', function: called }] }
    : { content: DONE };
  return [chunk({ role: 'assistant', ...delta }, null), chunk({}, call ? 'tool_calls' : 'stop'), 'data: [DONE]\n\n'];
}

export const MODEL_APIS = new Map([
  ['/v1/messages', messages],
  ['/v1/responses', responses],
  ['/v1/chat/completions', chatCompletions],
]);
