import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeItem } from '../../main/sessions/record/items.ts';
import { Timeline } from '../../main/sessions/record/timeline.ts';

function record() {
  const items = [];
  const replace = (item) => (items[item.seq] = item);
  return { items, timeline: new Timeline({ replace, append: (item) => replace({ ...item, seq: items.length }) }) };
}

const call = (id: string) => ({ id, tool: 'Shell', action: { kind: 'shell', command: id, cwd: '/' } });
const EVENTS = {
  start: (timeline, id) => timeline.startTool(call(id)),
  allow: (timeline, id) => timeline.showCall(call(id), { outcome: 'allowed', by: 'person' }),
  deny: (timeline, id) => timeline.showCall(call(id), { outcome: 'denied', by: 'person' }),
  end: (timeline, id) => timeline.endTool({ id, outcome: 'done', ran: true }),
  endUnrun: (timeline, id) => timeline.endTool({ id, outcome: 'failed', ran: false }),
  text: (timeline, id) => timeline.addText({ id, channel: 'reply', delta: 'x' }),
  endText: (timeline, id) => timeline.endText(id),
};

test('late, repeated and missing events leave no duplicate and no spinner', () => {
  const event = fc.tuple(fc.constantFrom(...Object.keys(EVENTS)), fc.constantFrom('a', 'b', 'c'));
  return fc.assert(
    fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
      const { items, timeline } = record();
      for (const [name, id] of events) EVENTS[name](timeline, id);
      timeline.closeForegroundWork();
      const ids = items.flatMap((item) => item.call?.id ?? []);
      expect(ids).toEqual([...new Set(ids)]);
      expect(items.filter((item) => closeItem(item) !== item)).toEqual([]);
      expect(items.map((item) => item.text ?? '').join('')).toHaveLength(
        events.filter(([name]) => name === 'text').length,
      );
    }),
    { numRuns: 300 },
  );
});

test('a denied call reads as denied, whatever the agent calls it', () => {
  const { items, timeline } = record();
  for (const name of ['start', 'deny', 'endUnrun']) EVENTS[name](timeline, 'a');
  expect(items).toMatchObject([{ status: 'denied' }]);
});
