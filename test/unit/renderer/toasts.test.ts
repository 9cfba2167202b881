import { expect, test, vi } from 'vitest';
import { failure, ok, openWindow, settle } from './window.ts';

test('the three newest problems are shown, each once, until they are dismissed', async () => {
  const ui = await openWindow();
  for (const message of ['a', 'b', 'c', 'd', 'c']) ui.main.push({ kind: 'problem', problem: { message } });
  await vi.runAllTimersAsync();
  expect(ui.problems()).toEqual(['b', 'd', 'c']);
  ui.dismissProblems(({ message }) => message === 'd');
  expect(ui.problems()).toEqual(['b', 'c']);
});

test.each(['Pushed.', 'Pushing…'])('the notice "%s" gets its five seconds after an earlier one', async (later) => {
  const ui = await openWindow();
  ui.showNotice('Pushing…');
  vi.advanceTimersByTime(4000);
  ui.showNotice(later);
  vi.advanceTimersByTime(4999);
  expect(ui.notice()).toBe(later);
  vi.advanceTimersByTime(1);
  expect(ui.notice()).toBeUndefined();
});

test.each([
  ['invoke', []],
  ['invokeFromForm', []],
  ['invokeWithToast', ['No remote.']],
  ['fireAndForget', ['No remote.']],
])('a failure of %s shows the toasts %j', async (name, expected) => {
  const ui = await openWindow();
  ui.main.handlers.push = () => failure('No remote.');
  void ui[name]('push', 'a');
  await settle();
  expect(ui.problems()).toEqual(expected);
});

test('a form gets the problem, or what its handler makes of the value', async () => {
  const ui = await openWindow();
  ui.main.handlers.push = (id) => (id === 'a' ? ok('origin') : failure('No remote.'));
  const push = (id: string) => ui.invokeFromForm('push', id, (remote) => `to ${remote}`);
  expect([await push('a'), await push('b')]).toEqual(['to origin', { message: 'No remote.' }]);
});
