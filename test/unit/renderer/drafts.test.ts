import { expect, test, vi } from 'vitest';
import { MAX_PROMPT_CHARS } from '../../../shared/limits.ts';
import { failure, ok, openWindow, session } from './window.ts';

const IMAGE = { mimeType: 'image/png', data: 'AAAA' };
const composed = (ui) => [ui.useDrafts.getState().a, ui.useImages.getState().a];

async function withDraft() {
  const ui = await openWindow();
  ui.editDraft('a', () => 'Hello');
  ui.editImages('a', () => [IMAGE]);
  return ui;
}

test('edits in quick succession are saved once for each session', async () => {
  const ui = await openWindow();
  for (const letter of 'abc') ui.editDraft('a', (draft) => draft + letter);
  ui.editDraft('b', () => 'other');
  expect(ui.main.inputsOf('saveDraft')).toEqual([]);
  await vi.runAllTimersAsync();
  expect(ui.main.inputsOf('saveDraft')).toEqual([
    { sessionId: 'a', text: 'abc' },
    { sessionId: 'b', text: 'other' },
  ]);
});

test('unloading the page saves at once, except for a draft that is too long to send', async () => {
  const ui = await withDraft();
  ui.editDraft('b', () => 'x'.repeat(MAX_PROMPT_CHARS + 1));
  window.dispatchEvent(new Event('beforeunload'));
  expect(ui.main.inputsOf('saveDraft')).toEqual([{ sessionId: 'a', text: 'Hello' }]);
});

test('a stored draft does not replace one that was typed or emptied', async () => {
  const ui = await withDraft();
  ui.editDraft('b', () => '');
  for (const id of ['a', 'b', 'c']) ui.restoreDraft(id, 'stored');
  expect(ui.useDrafts.getState()).toEqual({ a: 'Hello', b: '', c: 'stored' });
});

test('sending clears the composer, and what is typed meanwhile is saved again', async () => {
  const ui = await withDraft();
  const answer = ui.main.delay('send');
  void ui.sendDraft(session('a'), 'Hello', [IMAGE]);
  expect(composed(ui)).toEqual(['', []]);
  ui.editDraft('a', () => 'Next');
  await vi.runAllTimersAsync();
  await answer(ok());
  await vi.runAllTimersAsync();
  expect(ui.main.inputsOf('send')).toEqual([{ sessionId: 'a', text: 'Hello', images: [IMAGE] }]);
  expect(ui.main.inputsOf('saveDraft').map(({ text }) => text)).toEqual(['Next', 'Next']);
});

test('a message that could not be sent goes back ahead of what was typed since', async () => {
  const ui = await withDraft();
  const answer = ui.main.delay('send');
  void ui.sendDraft(session('a'), 'Hello', [IMAGE]);
  ui.editDraft('a', () => ' again');
  await answer(failure('Not running.'));
  expect(composed(ui)).toEqual(['Hello again', [IMAGE]]);
  expect(ui.problems()).toEqual(['Not running.']);
});

test.each([
  ['works', ok({ kind: 'started', sessionId: 'a' }), ['', []], 1],
  ['fails', failure('No CLI.'), ['Hello', [IMAGE]], 0],
])('a stopped session is resumed first, which %s', async (_, outcome, left, sent) => {
  const ui = await withDraft();
  const answer = ui.main.delay('launch');
  void ui.sendDraft(session('a', { state: 'stopped' }), 'Hello', [IMAGE]);
  expect(composed(ui)).toEqual(['Hello', [IMAGE]]);
  await answer(outcome);
  expect(composed(ui)).toEqual(left);
  expect(ui.main.inputsOf('send')).toHaveLength(sent);
});
