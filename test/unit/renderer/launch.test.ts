import { expect, test } from 'vitest';
import { ok, openWindow, settle } from './window.ts';

const target = { kind: 'new', repoPath: '/code/shop' };
const BUSY = { kind: 'busy', folder: '/code/shop', sessionIds: ['b'] };
const UNTRUSTED = { kind: 'untrusted', folder: '/code/shop', fingerprint: 'abc' };

async function launching(...outcomes) {
  const ui = await openWindow();
  ui.main.handlers.launch = () => ok(outcomes.shift());
  ui.launch({ repoPath: '/code/shop' });
  await settle();
  return ui;
}

async function confirm(ui, agreed: boolean) {
  ui.useLaunchState.getState().confirmation.reply(agreed);
  await settle();
}

test('each confirmation is added to the launch, which ends on the new session', async () => {
  const ui = await launching(BUSY, UNTRUSTED, { kind: 'started', sessionId: 'c' });
  await confirm(ui, true);
  await confirm(ui, true);
  expect(ui.main.inputsOf('launch')).toEqual([
    { target },
    { target, alongside: ['b'] },
    { target, alongside: ['b'], trust: 'abc' },
  ]);
  expect(ui.useApp.getState().view).toEqual({ kind: 'session', id: 'c' });
});

test('a second click during a launch does nothing, and Cancel ends the launch', async () => {
  const ui = await launching(UNTRUSTED);
  ui.launch({ repoPath: '/code/shop' });
  await confirm(ui, false);
  expect(ui.main.inputsOf('launch')).toEqual([{ target }]);
  expect(ui.useLaunchState.getState()).toEqual({ inProgress: [] });
});

test("a second launch's question cancels the first launch", async () => {
  const ui = await launching(UNTRUSTED, BUSY);
  ui.launch({ repoPath: '/code/docs' });
  await settle();
  expect(ui.useLaunchState.getState()).toMatchObject({ inProgress: ['/code/docs'], confirmation: { question: BUSY } });
});
