import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { PendingRequests, WITHDRAWN } from '../../main/gate/pending.ts';
import { ALLOW, ALLOW_FOR_SESSION, DENY } from '../support/core.ts';

const IDS = ['a', 'b', 'c', 'never-opened'];
const EXPIRED = { decision: { outcome: 'expired', by: 'gatehouse' } };
const move = fc.record({
  id: fc.constantFrom(...IDS),
  act: fc.constantFrom('open', 'open', 'withdraw', 'expire', ALLOW, ALLOW_FOR_SESSION, DENY, {
    kind: 'reply',
    values: {},
  }),
});

test('any order of early, late, repeated and unknown answers settles each request exactly once', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(move, { maxLength: 40, size: 'max' }), async (moves) => {
      const closed = [];
      const pending = new PendingRequests({ opened() {}, closed: ({ id }) => closed.push(id) });
      const aborts = Object.fromEntries(IDS.map((id) => [id, new AbortController()]));
      const [opened, expected] = [new Map(), new Map()];

      for (const { id, act } of [...moves, ...IDS.map((id) => ({ id, act: 'expire' }))]) {
        const waiting = opened.has(id) && !expected.has(id);
        if (act === 'open') {
          if (opened.has(id) || id === 'never-opened' || aborts[id].signal.aborted) continue;
          opened.set(id, pending.open({ id, kind: 'approval', grantable: id !== 'c' }, aborts[id].signal));
        } else if (act === 'withdraw') {
          aborts[id].abort();
          if (waiting) expected.set(id, WITHDRAWN);
        } else if (act === 'expire') {
          expect(pending.settle(id, EXPIRED)).toBe(waiting);
          if (waiting) expected.set(id, EXPIRED);
        } else {
          const offered = act.kind !== 'reply' && !(id === 'c' && act === ALLOW_FOR_SESSION);
          expect(pending.answer(id, act)).toBe(waiting && offered);
          if (waiting && offered) expected.set(id, { answer: act });
        }
      }

      expect(closed).toEqual([...expected.keys()]);
      expect(pending.all()).toEqual([]);
      for (const [id, settled] of opened) expect(await settled).toEqual(expected.get(id));
    }),
    { numRuns: 500 },
  );
});

test('a request whose agent has already given up is never shown', async () => {
  const shown = [];
  const pending = new PendingRequests({ opened: (request) => shown.push(request), closed() {} });
  expect(await pending.open({ id: 'a', kind: 'approval' }, AbortSignal.abort())).toBe(WITHDRAWN);
  expect(shown).toEqual([]);
});
