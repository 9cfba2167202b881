import { expect, test } from 'vitest';
import { COMMAND_IDS } from '../../../shared/commands.ts';
import { ok, openWindow, request, session } from './window.ts';

const available = (ui, ids) => ids.filter((id) => ui.availableCommands()[id]);

test.each([
  [{ kind: 'home' }, ['palette']],
  [{ kind: 'repo', path: '/code/shop' }, ['palette', 'launch']],
  [{ kind: 'session', id: 'a' }, ['palette', 'launch', 'commit']],
  [{ kind: 'session', id: 'deleted' }, ['palette']],
])('the view %j offers %j', async (view, expected) => {
  expect(available(await openWindow({ view }), ['palette', 'launch', 'commit'])).toEqual(expected);
});

test.each([
  [{ state: 'idle' }, ['stop', 'archive']],
  [{ state: 'waiting' }, ['interrupt', 'stop', 'archive']],
  [{ state: 'failed' }, ['resume', 'archive']],
  [{ state: 'stopped', archived: true }, ['resume', 'unarchive']],
])('a session with %j offers %j', async (more, expected) => {
  const ui = await openWindow({ sessions: [session('a', more)] });
  expect(available(ui, ['interrupt', 'stop', 'resume', 'archive', 'unarchive', 'merge', 'undoTurn'])).toEqual(expected);
});

test('with a worktree and a turn to undo, a working session offers all that a running one can', async () => {
  const ui = await openWindow({ sessions: [session('a', { state: 'working' })], worktrees: [{ path: '/code/shop' }] });
  const turn = { id: 't', kind: 'turn' };
  ui.useChanges.setState({ checkpoints: [turn, { id: 'u', kind: 'restore' }] });
  expect(COMMAND_IDS.filter((id) => !ui.availableCommands()[id])).toEqual(['resume', 'unarchive']);
  ui.runCommand('undoTurn');
  expect(ui.useDialog.getState().open).toEqual({ kind: 'undo', sessionId: 'a', checkpoint: turn });
});

test('a command that does not apply says so', async () => {
  const ui = await openWindow();
  ui.main.push({ kind: 'command', command: 'interrupt' });
  expect(ui.notice()).toBe('That does not apply to this session now.');
  ui.navigate({ kind: 'home' });
  ui.runCommand('commit');
  expect(ui.notice()).toBe('Open a repository or a session first.');
});

test.each([
  [{ kind: 'session', id: 'a' }, { kind: 'home' }],
  [{ kind: 'rules' }, { kind: 'rules' }],
])('when archiving ends with %j on screen, the view is %j', async (meanwhile, expected) => {
  const ui = await openWindow();
  const answer = ui.main.delay('archiveSession');
  ui.runCommand('archive');
  ui.navigate(meanwhile);
  await answer(ok());
  expect(ui.useApp.getState().view).toEqual(expected);
});

test('Next in Needs you steps over the news of a pull request that is on screen', async () => {
  const pull = { url: 'u', state: 'open', news: { keys: ['k'], words: 'test failed', since: 1 } };
  const finished = session('b', { attention: { kind: 'finished', since: 2 } });
  const ui = await openWindow({ sessions: [session('a', { pull }), finished], view: { kind: 'home' } });
  const next = () => (ui.runCommand('nextNeed'), ui.useApp.getState().view.id);
  expect([next(), next()]).toEqual(['a', 'b']);
});

test("Next in Needs you starts with this session's request, and moves on only while one is on screen", async () => {
  const ui = await openWindow({ requests: [request('oldest', 'b', 1), request('own', 'a', 2)] });
  function next() {
    ui.runCommand('nextNeed');
    return ui.useAttention.getState().selectedId;
  }
  expect([next(), next()]).toEqual(['own', 'own']);
  ui.mountDialog('request');
  expect([next(), next()]).toEqual(['oldest', 'own']);
});

test('Next in Needs you opens a finished session and marks it as seen', async () => {
  const ui = await openWindow();
  ui.runCommand('nextNeed');
  expect(ui.notice()).toBe('Nothing is waiting.');
  ui.main.push({ kind: 'session', session: session('b', { attention: { kind: 'finished', since: 1 } }) });
  ui.runCommand('nextNeed');
  expect([ui.shownSession().id, ui.main.inputsOf('markSeen')]).toEqual(['b', ['b']]);
});

test('Write a message focuses the composer that registered last', async () => {
  const ui = await openWindow();
  const unregisterFirst = ui.registerComposer(ui.typeInField('first'));
  ui.registerComposer(ui.typeInField('second'));
  unregisterFirst();
  ui.typeInField('elsewhere');
  expect(ui.composerHasFocus()).toBe(false);
  ui.runCommand('compose');
  expect([ui.composerHasFocus(), document.activeElement.value]).toEqual([true, 'second']);
});
