import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Breaker } from '../../main/sessions/run/breaker.ts';
import { restartDelayMs, STARTING, stateOf, step } from '../../main/sessions/run/lifecycle.ts';
import { LimitTimer } from '../../main/sessions/run/limit-timer.ts';
import { StallGuard } from '../../main/sessions/run/stall-guard.ts';
import { fakeClock } from '../support/fake-clock.ts';

const CRASH = { type: 'exit', problem: { message: 'Crashed.' } };
const after = (...events) =>
  events.reduce((state, event) => step(state, typeof event === 'string' ? { type: event } : event)[0], STARTING);

test('in any order of events, one agent runs at a time, restarts back off and are bounded, and Stop stops', () => {
  const move = fc.oneof(
    {
      weight: 10,
      arbitrary: fc
        .constantFrom('ready', 'send', 'busy', 'idle', 'interrupt', 'reload', 'replace')
        .map((type) => ({ type })),
    },
    { weight: 12, arbitrary: fc.constantFrom(CRASH, CRASH, 1000, 30_000, 600_000) },
    {
      weight: 3,
      arbitrary: fc.oneof(
        fc.record({ type: fc.constant('waiting'), count: fc.nat(2) }),
        fc.record({ type: fc.constant('stalled'), on: fc.boolean() }),
      ),
    },
    fc.constantFrom(
      { type: 'exit' },
      { type: 'exit' },
      { type: 'stop' },
      { type: 'exit', problem: { message: 'Signed out.', lasting: true } },
    ),
  );
  return fc.assert(
    fc.property(fc.array(move, { maxLength: 150, size: 'max' }), (moves) => {
      const clock = fakeClock();
      let [state, alive, gateOpen, finished, sent, delivered] = [STARTING, true, true, 0, 0, 0];
      const delays = [];
      function apply(event) {
        const before = state;
        let effects;
        [state, effects] = step(state, event);
        if (event.type === 'exit') alive = false;
        for (const effect of effects) {
          expect(finished).toBe(0);
          if (effect === 'close-gate') gateOpen = false;
          if (effect === 'finish') finished++;
          if (effect === 'deliver-prompts') delivered += before.heldPrompts + Number(event.type === 'prompt');
          if (effect === 'deliver-prompts' || effect === 'interrupt-agent') expect(alive && gateOpen).toBe(true);
          if (effect === 'schedule-restart')
            clock.after(delays[delays.push(restartDelayMs(state)) - 1], () => apply({ type: 'restart-due' }));
          if (effect !== 'start-agent') continue;
          expect(alive || gateOpen).toBe(false);
          alive = gateOpen = true;
        }
        expect(alive).toBe(!['restarting', 'stopped', 'failed'].includes(stateOf(state)));
        expect(gateOpen && !alive).toBe(false);
      }
      for (const next of moves) {
        if (typeof next === 'number') clock.advance(next);
        else if (next.type !== 'send') apply(next);
        else if (['starting', 'running', 'restarting'].includes(state.phase)) {
          sent++;
          for (const type of ['storing', 'prompt']) apply({ type });
        }
      }
      [{ type: 'stop' }, { type: 'exit' }].forEach(apply);
      clock.advance(60_000);
      expect([finished, alive, delivered + state.heldPrompts]).toEqual([1, false, sent]);
      expect(delays).toEqual(
        [1, 2, 4, 8, 16, 30, 30, 30, 30, 30].slice(0, delays.length).map((seconds) => seconds * 1000),
      );
    }),
    { numRuns: 300 },
  );
});

test('which exits restart', () => {
  const exit = { type: 'exit' };
  expect(after('ready', exit).phase).toBe('stopped');
  expect(after('ready', 'busy', exit).phase).toBe('restarting');
  expect(after('ready', CRASH).phase).toBe('restarting');
  expect(after('ready', 'busy', 'stop', CRASH).phase).toBe('stopped');
  expect(after('ready', 'busy', { type: 'exit', problem: { lasting: true } }).phase).toBe('failed');
  expect(after(...Array(10).fill([CRASH, 'restart-due']).flat(), CRASH).problem.message).toMatch(/restarted 10 times/);
});

test('a reload waits for an idle agent, is no crash, and holds messages for the next process', () => {
  const reload = { type: 'reload' };
  expect(step(after('ready', 'busy'), reload)[1]).toEqual([]);
  expect(step(after('ready'), reload)[1]).toEqual(['close-gate', 'stop-agent']);
  const [next, effects] = step(after('ready', 'reload', 'storing', 'prompt'), CRASH);
  expect([effects, next.restarts]).toEqual([['start-agent'], 0]);
  expect(step(next, { type: 'ready' })[1]).toEqual(['deliver-prompts']);
  expect(after('ready', 'reload', 'stop', CRASH).phase).toBe('stopped');
});

test('an agent that asks to start afresh does so at once and uncounted, but not twice running', () => {
  const lost = { type: 'exit', problem: { message: 'Lost.', lasting: true }, startAfresh: true };
  const [next, effects] = step(after('storing', 'prompt'), lost);
  expect([effects, next.restarts, next.heldPrompts]).toEqual([['close-gate', 'start-agent'], 0, 1]);
  expect([after(lost, lost).phase, after('stop', lost).phase]).toEqual(['failed', 'stopped']);
});

test('the breaker opens on five crashes in ten minutes, for that agent in that repository alone', () => {
  const breaker = new Breaker();
  const session = { id: '1', repoPath: '/a', agentId: 'codex' };
  const opens = (minute: number, other = {}) => !!breaker.crashed({ ...session, ...other }, minute * 60_000);
  expect([0, 4, 6, 8, 11, 12].map((minute) => opens(minute))).toEqual([...Array(5).fill(false), true]);
  for (const other of [
    { id: '2', repoPath: '/b' },
    { id: '3', agentId: 'claude' },
  ])
    expect([opens(12, other), opens(12, other)]).toEqual([false, false]);
  expect([opens(12, { id: '4' }), opens(12, { id: '4' })]).toEqual([false, true]);
  breaker.reset(session);
  expect(opens(13)).toBe(false);
});

test('the watchdog interrupts only true silence, recovers only what it interrupted, and gives up', () => {
  const STALL = 60_000;
  const move = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(1000, 30_000, 59_000, 61_000, 70_000) },
    { weight: 2, arbitrary: fc.constantFrom('interrupted', 'interrupted', 'start') },
    {
      weight: 2,
      arbitrary: fc.constantFrom(
        'progress',
        'alive',
        'waiting',
        'tool',
        'thinking',
        'thinking',
        'completed',
        'sleep',
        'person',
      ),
    },
  );
  let [interrupts, recoveries, givenUp] = [0, 0, 0];
  return fc.assert(
    fc.property(fc.array(move, { maxLength: 120, size: 'max' }), (moves) => {
      const clock = fakeClock();
      let [doing, quietSince, interrupting, mayRecover, inARow, stalled] = [
        'nothing',
        clock.now(),
        false,
        false,
        0,
        false,
      ];
      const become = (next: string) => {
        [doing, quietSince] = [next, clock.now()];
        guard.note({ type: 'heard', now: clock.now(), progress: false });
        guard.update();
      };
      const guard = new StallGuard(
        {
          doing: () => doing,
          lastActivity: () => '',
          show: (on) => (stalled = on),
          warn: ({ message }) => (givenUp += Number(message.includes('silent again'))),
          interrupt() {
            expect([doing, clock.now() - quietSince >= STALL, ++inARow <= 3]).toEqual(['thinking', true, true]);
            [interrupting, interrupts] = [true, interrupts + 1];
          },
          send() {
            expect(mayRecover).toBe(true);
            [mayRecover, doing, recoveries] = [false, 'thinking', recoveries + 1];
          },
          restart: () => expect([doing, interrupting]).toEqual(['thinking', true]),
        },
        clock,
        () => STALL,
      );
      for (const next of moves) {
        if (typeof next === 'number') clock.advance(next);
        else if (next === 'sleep') {
          clock.sleep(3_600_000);
          quietSince = clock.now();
        } else if (next === 'start') become('thinking');
        else if (doing === 'nothing') continue;
        else if (next === 'person') {
          guard.note({ type: 'person', now: clock.now() });
          [inARow, interrupting, quietSince] = [0, false, clock.now()];
        } else if (next === 'completed' || next === 'interrupted') {
          [mayRecover, interrupting, doing] = [interrupting && next === 'interrupted', false, 'nothing'];
          guard.note({ type: 'turn-end', outcome: next });
          guard.note({ type: 'idle' });
          mayRecover = false;
          become(doing);
        } else if (next === 'progress') {
          guard.note({ type: 'heard', now: (quietSince = clock.now()), progress: true });
          inARow = 0;
        } else become(next === 'alive' ? doing : next);
        if (doing === 'thinking' && clock.now() - quietSince > STALL + 10_000) expect(stalled).toBe(true);
        if (doing === 'nothing') expect(stalled).toBe(false);
      }
    }),
    { numRuns: 400 },
  );
  expect(Math.min(interrupts, recoveries, givenUp)).toBeGreaterThan(0);
});

test('the wait for a usage limit follows the wall clock across sleep', () => {
  const clock = fakeClock();
  let resets = 0;
  new LimitTimer(clock, () => resets++).set(clock.now() + 3_600_000);
  clock.advance(60_000);
  expect(resets).toBe(0);
  clock.sleep(7_200_000);
  clock.advance(30_000);
  expect(resets).toBe(1);
});
