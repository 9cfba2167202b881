import { expect, test } from 'vitest';
import { failure, openWindow, session } from './window.ts';

const comment = (line: number, text: string, side = 'new') => ({ path: 'a.js', side, line, code: '  sum()', text });

/** The comments that the next edit starts from. */
function commentsOf(ui, sessionId: string) {
  ui.editComments(sessionId, (all) => all);
  return ui.main.inputsOf('saveComments').at(-1).comments;
}

test('stored comments come back without the empty ones, and never replace newer ones', async () => {
  const ui = await openWindow();
  ui.editComments('b', () => [comment(3, 'Newer')]);
  for (const id of ['a', 'b']) ui.restoreComments(id, [comment(1, 'Stored'), comment(2, '')]);
  expect(commentsOf(ui, 'a')).toEqual([comment(1, 'Stored')]);
  expect(commentsOf(ui, 'b')).toEqual([comment(3, 'Newer')]);
});

test('a comment belongs to a line only while its file, side, number and code are the same', async () => {
  const ui = await openWindow();
  const changes = [{ text: 'Edited' }, { path: 'b.js' }, { side: 'old' }, { line: 2 }, { code: 'other()' }];
  const same = changes.filter((change) => ui.isSameLine(comment(1, ''), { ...comment(1, ''), ...change }));
  expect(same).toEqual([{ text: 'Edited' }]);
});

test('comments are sent as one literal message, and cleared', async () => {
  const ui = await openWindow();
  const comments = [comment(1, 'Round this. '), comment(2, 'Keep this.', 'old')];
  ui.editComments('a', () => comments);
  await ui.sendComments(session('a'), comments);
  const text =
    'Comments on your changes:\n\na.js:1\n> sum()\nRound this.\n\na.js:2 (a removed line)\n> sum()\nKeep this.';
  expect(ui.main.inputsOf('send')).toEqual([{ sessionId: 'a', text, literal: true }]);
  expect(commentsOf(ui, 'a')).toEqual([]);
});

test('comments that could not be sent come back beside those written since', async () => {
  const ui = await openWindow();
  const answer = ui.main.delay('send');
  void ui.sendComments(session('a'), [comment(1, 'First')]);
  ui.editComments('a', (all) => [...all, comment(2, 'Second')]);
  await answer(failure('Not running.'));
  expect(commentsOf(ui, 'a')).toEqual([comment(1, 'First'), comment(2, 'Second')]);
});

test('in a sub-folder, a comment names its file by the whole path', async () => {
  const ui = await openWindow();
  await ui.sendComments(session('a', { folder: '/code/shop/web' }), [comment(1, 'Round this.')]);
  expect(ui.main.inputsOf('send')[0].text).toContain('\n/code/shop/a.js:1\n');
});
