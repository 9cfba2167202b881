import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRuns, runInWords } from '../../../renderer/transcript/runs.ts';

const call = (action, more = {}) => ({
  kind: 'tool',
  status: 'done',
  decision: { outcome: 'allowed', by: 'rule' },
  call: { action },
  ...more,
});
const shell = (more?) => call({ kind: 'shell', command: 'ls' }, more);
const read = (path: string) => call({ kind: 'read', paths: [path] });
const KEPT = {
  words: { kind: 'reply' },
  'an edit': call({ kind: 'write', files: [] }),
  'a failure': shell({ status: 'failed' }),
  'a denial': shell({ status: 'denied' }),
  'a running call': shell({ status: 'running' }),
  'a call in the background': shell({ status: 'background' }),
  'an unreviewed call': shell({ decision: { outcome: 'unreviewed', by: 'agent' } }),
  "the person's answer": shell({ decision: { outcome: 'allowed', by: 'person' } }),
  'a call outside the sandbox': shell({ decision: { outcome: 'allowed', by: 'rule', place: 'outside' } }),
  'what the sandbox blocked': shell({ blocked: [{}] }),
  'an approval at high risk': shell({ review: { status: 'approved', risk: 'high' } }),
};

function runsOf(list) {
  const items = new Map(list.map((item, seq) => [seq, { ...item, seq }]));
  const runs = new Map();
  findRuns(items, runs, [...items.values()]);
  return { items, runs };
}

test.each(Object.entries(KEPT))('%s stays in view between two runs', (_, item) => {
  const { items, runs } = runsOf([
    read('a'),
    { kind: 'thinking' },
    read('b'),
    read('a'),
    shell(),
    item,
    shell(),
    shell(),
  ]);
  expect(runs.has(5)).toBe(false);
  expect([0, 6].map((seq) => runInWords(items, runs.get(seq)))).toEqual([
    'Read 2 files, ran 1 command',
    'Ran 2 commands',
  ]);
});

test('the runs do not depend on the order in which items arrive and change', () => {
  const item = fc.constantFrom(
    shell(),
    shell(),
    KEPT.words,
    KEPT['a running call'],
    { kind: 'thinking' },
    shell({ call: { action: { kind: 'url' }, subagent: 'Help' } }),
  );
  const batch = fc.array(fc.tuple(fc.nat(12), item), { maxLength: 5 });
  return fc.assert(
    fc.property(fc.array(batch, { maxLength: 20, size: 'max' }), (batches) => {
      const [items, runs, atOnce] = [new Map(), new Map(), new Map()];
      for (const changes of batches) {
        for (const [seq, each] of changes) items.set(seq, { ...each, seq });
        findRuns(
          items,
          runs,
          changes.map(([seq]) => ({ seq })),
        );
      }
      findRuns(items, atOnce, [...items.values()]);
      expect(runs).toEqual(atOnce);
    }),
  );
});
