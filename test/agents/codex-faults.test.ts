// Requests and orders of events that the real CLI cannot be made to show, played by a stand-in.
import { expect, test } from 'vitest';
import { ALLOW, startCore, testMachine, until } from '../support/core.ts';

async function standIn(messages: object[], version = '0.177.3') {
  const machine = testMachine();
  machine.script(
    'codex',
    `if (process.argv.includes('--version')) { console.log('codex-cli ${version}'); process.exit(); }
    const send = (message) => console.log(JSON.stringify(message));
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params, result, error } = JSON.parse(line);
      if (!method) return send({ method: 'item/agentMessage/delta', params: { itemId: 'log', delta: JSON.stringify(error?.code ?? result) } });
      const reply = { id, result: { ...params, data: [], config: {}, requiresOpenaiAuth: false, thread: { id: 't' }, turn: { id: 'u' } } };
      // In one write, so that they are read together with the reply.
      if (id !== undefined) console.log([reply, ...(method === 'turn/start' ? ${JSON.stringify(messages)} : [])].map((each) => JSON.stringify(each)).join('\\n'));
    });`,
  );
  const session = await (await startCore(machine)).launch(machine.repo('app'), { agentId: 'codex' });
  await session.send('Go');
  return session;
}

const approval = (id: number, params: object) => ({
  id,
  method: 'item/commandExecution/requestApproval',
  params: { itemId: `item-${id}`, ...params },
});

test('an unknown request gets -32601; argument lists, odd shells and network requests are shown as they are', async () => {
  const session = await standIn([
    { id: 0, method: 'novelty', params: {} },
    approval(1, { command: ['bash', '-lc', 'make "a b"'] }),
    approval(2, { command: ['rm', 'a b'] }),
    approval(3, { command: './tools/bash -c ls' }),
    approval(4, { networkApprovalContext: { host: 'example.com', protocol: 'https' } }),
  ]);
  const shown = (await session.requests(4)).map(({ call: { action } }) => action.command ?? action.url);
  expect(shown.sort()).toEqual(['./tools/bash -c ls', 'https://example.com', 'make "a b"', "rm 'a b'"]);
  await session.answer(ALLOW);
  await until(async () => (await session.text()) === '-32601{"decision":"accept"}');
});

test('events that are repeated, late, missing or without ids leave no spinner and no duplicate', async () => {
  const item = (method: string, id: string, status: string) => ({
    method: `item/${method}`,
    params: { item: { type: 'commandExecution', id, status, command: id } },
  });
  const review = (method: string, status: string) => ({
    method: `item/autoApprovalReview/${method}`,
    params: { reviewId: 'r', targetItemId: 'c', review: { status }, action: { type: 'command', command: 'c' } },
  });
  const session = await standIn([
    ...[
      item('started', 'a', 'inProgress'),
      item('started', 'a', 'inProgress'),
      item('completed', 'a', 'declined'),
      item('completed', 'a', 'declined'),
    ],
    ...[item('completed', 'b', 'declined'), item('started', 'b', 'inProgress')],
    ...[
      review('completed', 'aborted'),
      review('started', 'inProgress'),
      review('completed', 'aborted'),
      item('started', 'd', 'inProgress'),
    ],
    { method: 'thread/status/changed', params: { threadId: 't', status: { type: 'idle' } } },
  ]);
  await session.reaches('idle');
  expect((await session.items('tool')).map(({ call, status }) => `${call.id} ${status}`)).toEqual([
    'a denied',
    'b denied',
    'c denied',
    'd cancelled',
  ]);
  expect(await session.decisions()).toEqual(['denied by agent', 'denied by agent', 'denied by reviewer']);
});

test('a CLI that is too old is refused with the version needed', async () => {
  await expect(standIn([], '0.98.0')).rejects.toThrow(/Codex 0\.98\.0 is too old: Gatehouse needs 0\.177\.0/);
});
