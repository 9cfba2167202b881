import { expect, test } from 'vitest';
import { Feed } from '../../main/sessions/record/feed.ts';
import { fakeClock } from '../support/fake-clock.ts';
import { replyItem, storedSession } from '../support/history.ts';

const callItem = (seq: number) => ({
  kind: 'tool',
  seq,
  status: 'done',
  call: { action: { kind: 'read', paths: [] } },
});

/** Adds an item every 10 ms for four seconds. */
function flood(itemAt) {
  const [clock, batches] = [fakeClock(), []];
  const feed = new Feed(clock, (push) => push.kind === 'items' && batches.push(push.items.map(({ seq }) => seq)));
  feed.paceMs = 100;
  feed.watch('s');
  for (let seq = 0; seq < 400; seq++) {
    clock.advance(10);
    feed.itemChanged('s', itemAt(seq), true);
  }
  return { clock, feed, batches };
}

test('text comes at the pace that the window asked for, and a burst of calls at a quarter of it', () => {
  expect(flood((seq) => replyItem(seq, 'x')).batches).toHaveLength(40);
  expect(flood(callItem).batches).toHaveLength(11);
});

test.each([
  ['the end of the turn', 400, (feed) => feed.sessionChanged(storedSession('s', { state: 'idle' }))],
  ['a reply', 401, (feed) => feed.itemChanged('s', replyItem(400, 'Done'), true)],
])('%s is not held back by a burst, and nothing in that is lost', (_, count, end) => {
  const { clock, feed, batches } = flood(callItem);
  end(feed);
  clock.advance(16);
  expect(batches.flat()).toEqual([...Array(count).keys()]);
});
