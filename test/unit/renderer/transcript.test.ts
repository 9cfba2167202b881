import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { PAGE_SIZE } from '../../../shared/transcript.ts';
import { failure, ok, openWindow, reply, settle } from './window.ts';

const lastPage = (items) => ok({ items, draft: '', comments: [] });
const texts = (ui) => Object.fromEntries([...ui.useTranscript.getState().items].map(([seq, { text }]) => [seq, text]));

async function watching(items) {
  const ui = await openWindow();
  ui.main.handlers.watch = () => lastPage(items);
  ui.watchSession('a');
  await settle();
  return ui;
}

test('the last page gives the length of the transcript, and items of other sessions are ignored', async () => {
  const ui = await watching([reply(120, 'last')]);
  ui.main.push({ kind: 'items', sessionId: 'b', items: [reply(500)] });
  expect(ui.useTranscript.getState()).toMatchObject({ loaded: true, count: 121 });
  expect(texts(ui)).toEqual({ 120: 'last' });
});

test('a page is asked for once while it loads, and again after a failure', async () => {
  const ui = await watching([reply(200, 'last')]);
  const answer = ui.main.delay('loadItems');
  void ui.loadPageOf(PAGE_SIZE + 1);
  void ui.loadPageOf(PAGE_SIZE + 2);
  await answer(failure('Busy.'));
  expect(ui.main.inputsOf('loadItems')).toEqual([{ sessionId: 'a', from: PAGE_SIZE }]);

  ui.main.handlers.loadItems = ({ from }) => ok([reply(from, 'earlier')]);
  await ui.loadPageOf(PAGE_SIZE);
  expect(texts(ui)).toEqual({ [PAGE_SIZE]: 'earlier', 200: 'last' });
});

test('what was asked for before leaving a session is dropped, even after coming back to it', async () => {
  const ui = await openWindow();
  const answerWatch = ui.main.delay('watch');
  const answerPage = ui.main.delay('loadItems');
  const leave = ui.watchSession('a');
  void ui.loadPageOf(0);
  leave();
  ui.main.delay('watch');
  ui.watchSession('a');
  await answerWatch(lastPage([reply(1, 'stale')]));
  await answerPage(ok([reply(0, 'stale')]));
  expect(ui.useTranscript.getState()).toMatchObject({ loaded: false, count: 0 });
  expect(texts(ui)).toEqual({});
  expect(ui.main.inputsOf('unwatch')).toEqual(['a']);
});

test('forgetting early items keeps the length', async () => {
  const ui = await watching([reply(0, 'x'), reply(1, 'y'), reply(2, 'z')]);
  ui.forgetBefore(1);
  expect(texts(ui)).toEqual({ 1: 'y', 2: 'z' });
  expect(ui.useTranscript.getState().count).toBe(3);
});

test('the latest push of an item wins over every page, in any order and while the person types', async () => {
  const ui = await openWindow();
  const step = fc.record({ kind: fc.constantFrom('push', 'page', 'key', 'wait'), seq: fc.nat(5) });
  await fc.assert(
    fc.asyncProperty(fc.array(step), fc.array(step), async (beforeLoaded, afterLoaded) => {
      const expected = { 0: 'stored' };
      let version = 0;
      async function run({ kind, seq }) {
        if (kind === 'key') document.dispatchEvent(new Event('input'));
        if (kind === 'wait') await vi.advanceTimersByTimeAsync(50 * seq);
        if (kind === 'push') {
          version++;
          expected[seq] = `version ${version}`;
          ui.main.push({ kind: 'items', sessionId: 'a', items: [reply(seq, expected[seq])] });
        }
        if (kind === 'page') {
          expected[seq] ??= 'stored';
          ui.main.handlers.loadItems = () => ok([reply(seq, 'stored')]);
          await ui.loadPageOf(seq);
        }
      }
      const answer = ui.main.delay('watch');
      ui.watchSession('a');
      for (const each of beforeLoaded) await run(each);
      await answer(lastPage([reply(0, 'stored')]));
      for (const each of afterLoaded) await run(each);
      await vi.runAllTimersAsync();

      expect(texts(ui)).toEqual(expected);
      expect(ui.useTranscript.getState().count).toBe(Math.max(...Object.keys(expected).map(Number)) + 1);
    }),
  );
});
