import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { STARTING, stateOf, step } from '../../main/sessions/lifecycle.ts';

const event = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({ type: fc.constantFrom('ready', 'storing', 'prompt', 'busy', 'idle', 'interrupt') }),
  },
  fc.record({ type: fc.constant('waiting'), count: fc.nat(2) }),
  fc.record({ type: fc.constantFrom('stop', 'exit') }),
);

test('in any order of events, a run closes its gate and finishes once, and does nothing afterwards', () => {
  fc.assert(
    fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
      let state = STARTING;
      const effects = [...events, { type: 'exit' }].flatMap((next) => {
        const [after, caused] = step(state, next);
        state = after;
        return caused;
      });
      expect(effects.slice(effects.indexOf('close-gate')).filter((effect) => effect !== 'stop-agent')).toEqual([
        'close-gate',
        'finish',
      ]);
      expect(['stopped', 'failed']).toContain(stateOf(state));
    }),
  );
});
