import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { openWindow, request } from './window.ts';

const arrive = (ui, id: string, sessionId = 'a') =>
  ui.main.push({ kind: 'request-opened', request: request(id, sessionId) });

/** The request in the dialog of this session's page. */
function shown(ui, sessionId = 'a') {
  const own = ui.useApp.getState().requests.filter((each) => each.sessionId === sessionId);
  return ui.requestToShow(own, ui.useAttention.getState())?.id;
}

test.each([
  ['shown while nothing has the focus', () => {}, 'r'],
  ['shown while an empty field has the focus', (ui) => ui.typeInField(''), 'r'],
  ['held while the person types', (ui) => ui.typeInField('and then'), undefined],
  ['held while a form is open', (ui) => ui.mountDialog('form'), undefined],
  ['held while another dialog is open', (ui) => ui.mountDialog('other'), undefined],
  ['shown once that dialog has closed', (ui) => ui.mountDialog('other')(), 'r'],
  ["due while the person types in a request's dialog", (ui) => ui.mountDialog('request', ui.typeInField('No')), 'r'],
])('an arriving request is %s', async (_, arrange, expected) => {
  const ui = await openWindow();
  arrange(ui);
  arrive(ui, 'r');
  expect(shown(ui)).toBe(expected);
});

test('a held request is never due, even between two updates of the state', async () => {
  const ui = await openWindow();
  const seen = new Set();
  for (const store of [ui.useApp, ui.useAttention]) store.subscribe(() => seen.add(shown(ui)));
  ui.typeInField('and then');
  arrive(ui, 'r');
  ui.main.push({ kind: 'request-closed', id: 'r' });
  expect([...seen]).toEqual([undefined]);
});

test("another session's request changes nothing on screen, and is shown on its own page", async () => {
  const ui = await openWindow();
  ui.typeInField('and then');
  arrive(ui, 'r', 'b');
  expect([ui.shownSession().id, shown(ui, 'a'), shown(ui, 'b')]).toEqual(['a', undefined, 'r']);
});

test('sending the draft releases a held request, but not one put off until later', async () => {
  const ui = await openWindow();
  arrive(ui, 'put off');
  ui.postpone('a', 'later');
  const field = ui.typeInField('and then');
  arrive(ui, 'held');
  await ui.sendMessage(ui.shownSession(), { text: 'and then' });
  expect(shown(ui)).toBeUndefined();
  field.value = '';
  await ui.sendMessage(ui.shownSession(), { text: 'more' });
  expect(shown(ui)).toBe('held');
});

test('revealing a request goes to its session and shows it ahead of older ones', async () => {
  const ui = await openWindow({ requests: [request('old', 'b'), request('new', 'b')] });
  ui.postpone('b', 'later');
  ui.main.push({ kind: 'reveal', requestId: 'gone' });
  expect(ui.shownSession().id).toBe('a');
  ui.main.push({ kind: 'reveal', requestId: 'new' });
  expect([ui.shownSession().id, shown(ui, 'b')]).toEqual(['b', 'new']);
  ui.main.push({ kind: 'request-closed', id: 'new' });
  expect(shown(ui, 'b')).toBe('old');
});

test('a typed answer is kept until its request closes', async () => {
  const ui = await openWindow({ requests: [request('r')] });
  ui.editAnswerDraft('r', { reason: 'No' });
  ui.postpone('a', 'later');
  ui.editAnswerDraft('r', { everywhere: true });
  expect(ui.useAttention.getState().drafts).toEqual({ r: { reason: 'No', everywhere: true } });
  ui.main.push({ kind: 'request-closed', id: 'r' });
  expect(ui.useAttention.getState()).toEqual({ drafts: {}, postponed: {} });
});

test('an arrival never replaces the request on screen or interrupts typing, and a closed one is not shown', async () => {
  const ui = await openWindow();
  const step = fc.tuple(fc.constantFrom('arrive', 'close', 'type', 'send', 'later', 'review'), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const field = ui.typeInField('');
      const waiting = () => ui.useApp.getState().requests;
      for (const [index, [kind, pick]] of steps.entries()) {
        const before = shown(ui);
        const target = waiting()[pick % waiting().length];
        if (kind === 'arrive') {
          arrive(ui, `r${index}`);
          expect(shown(ui)).toBe(before ?? (field.value ? undefined : `r${index}`));
        } else if (kind === 'close' && target) {
          ui.main.push({ kind: 'request-closed', id: target.id });
          expect(shown(ui)).not.toBe(target.id);
          if (target.id !== before) expect(shown(ui)).toBe(before);
        } else if (kind === 'review' && target) {
          ui.showRequest(target);
          expect(shown(ui)).toBe(target.id);
        } else if (kind === 'later') {
          ui.postpone('a', 'later');
          expect(shown(ui)).toBeUndefined();
        } else if (kind === 'type') {
          field.value = 'text';
        } else if (kind === 'send') {
          field.value = '';
          ui.releaseHeld('a');
        }
        // `Requests` does this after each render.
        ui.useAttention.setState({ selectedId: shown(ui) });
      }
      for (const { id } of waiting()) ui.main.push({ kind: 'request-closed', id });
      expect(ui.useAttention.getState().postponed).toEqual({});
    }),
  );
});
