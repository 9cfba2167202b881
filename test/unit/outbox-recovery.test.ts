/** @module-tag slow */
// What the outbox does when a whole destination fails, and how it comes back.
import { describe, expect, test } from 'vitest';
import { MOST_REFUSED_IN_A_ROW } from '../../main/sharing/outbox/refusals.ts';
import { until } from '../support/core.ts';
import { fakeClock } from '../support/fake-clock.ts';
import { relayed } from '../support/relayed.ts';

const numbered = (count: number, prefix = '') => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const isRecord = ({ url }) => url === '/v1/records';

/** A relay, and a clock whose timers run only when told to and whose time of day can be set apart from them. */
async function onFakeClock() {
  const timers = fakeClock();
  let [offset, inFlight] = [0, 0];
  const clock = {
    now: () => timers.now() + offset,
    // Each request sets this limit on its reply, and cancels it when it ends.
    after(ms: number, action: () => void) {
      const cancel = timers.after(ms, action);
      if (ms !== 30_000) return cancel;
      inFlight++;
      return () => void (inFlight--, cancel());
    },
  };
  const world = await relayed({ clock });
  /** Resolves once nothing more can happen without a timer. Between two requests a lane asks the store a few things. */
  async function still() {
    for (let calm = 0; calm < 5; calm++) {
      await world.core.store.settled();
      if (inFlight > 0) calm = (await until(() => inFlight === 0)) && 0;
    }
  }
  async function pass(ms: number, steps = 1) {
    await still();
    for (let step = 0; step < steps; step++) {
      timers.advance(ms / steps);
      await still();
    }
  }
  return { ...world, still, pass, setClockBy: (ms: number) => void (offset += ms) };
}

describe('a destination that refuses everything', () => {
  test.each([1, 10])('costs no record of %i session(s), and gets them all in order afterwards', async (sessions) => {
    const { relay, say, status, drained, pass } = await onFakeClock();
    relay.fail(() => ({ status: 400, body: 'Bad gateway config' }));
    await Promise.all(numbered(sessions).map((id) => say(id, ...numbered(10))));
    await pass(3_600_000, 12);
    expect(await status()).toMatchObject({
      state: 'paused',
      waiting: 10 * sessions,
      poisoned: 0,
      problem: { message: expect.stringMatching(/Every request is refused/), detail: expect.stringContaining('400') },
    });
    expect(relay.requests.length).toBeLessThan(50);
    relay.fail();
    await pass(300_000);
    await drained();
    const arrived = Map.groupBy(relay.records(), (record) => record.session_id);
    for (const records of arrived.values()) expect(records.map(({ text }) => text)).toEqual(numbered(10));
    expect([arrived.size, (await status()).state]).toEqual([sessions, 'working']);
  });

  test('but a ping has few set aside, and one step retries them all', async () => {
    const { core, relay, say, status, drained, pass } = await onFakeClock();
    relay.fail((request) => (isRecord(request) ? { status: 422 } : undefined));
    await say('a', ...numbered(60));
    await pass(3_600_000, 12);
    expect(await status()).toMatchObject({ poisoned: MOST_REFUSED_IN_A_ROW, waiting: 60 - MOST_REFUSED_IN_A_ROW });
    relay.fail();
    await core.sharing.settlePoisoned('all', 'retry');
    await drained();
    expect([relay.texts(), (await status()).poisoned]).toEqual([numbered(60), 0]);
  });
});

test('a long run of bad records can be worked off, and discarding all of them spares those that wait', async () => {
  const { core, relay, say, status, drained, still } = await onFakeClock();
  relay.fail(({ headers }) => (Number(headers['content-length']) > 2000 ? { status: 413 } : undefined));
  await say('a', ...numbered(MOST_REFUSED_IN_A_ROW + 5, 'x'.repeat(2000)), 'small');
  await still();
  await core.sharing.settlePoisoned('all', 'discard');
  await drained();
  expect([relay.texts(), (await status()).poisoned]).toEqual([['small'], 5]);
});

test.each([500, 503])('300 sessions share one back-off when the relay answers %i', async (code) => {
  const { relay, say, status, drained, pass } = await onFakeClock();
  relay.fail(() => ({ status: code }));
  await Promise.all(numbered(300).map((id) => say(id, id)));
  await pass(25_000, 50);
  expect(relay.requests.length).toBeLessThanOrEqual(12);
  expect((await status()).state).toBe('paused');
  relay.fail();
  await pass(64_000);
  await drained();
  expect(relay.count()).toBe(300);
});

test('records that always fail hold up no other session, and share one back-off', async () => {
  const { relay, say, pass, still } = await onFakeClock();
  relay.fail(({ headers }) => (Number(headers['content-length']) > 2000 ? { status: 500 } : undefined));
  for (const id of numbered(10)) {
    await say(id, 'x'.repeat(2000));
    await still();
    await say('good', id);
    await still();
  }
  const before = relay.requests.length;
  await pass(25_000, 50);
  // Four lanes go together once, and then one at each step of the back-off.
  expect(relay.requests.length - before).toBeLessThanOrEqual(4 + 5);
  await say('good', 'at once');
  await still();
  expect(relay.texts()).toEqual([...numbered(10), 'at once']);
});

describe.each([
  ['back', -365 * 86_400_000],
  ['forward', 365 * 86_400_000],
])('with the clock set %s', (_, shift) => {
  const date = 'Sun, 01 Mar 2026 12:00:00 GMT';
  test.each([
    ['in seconds', { 'retry-after': '120' }],
    ['as a date', { date, 'retry-after': date.replace('12:00', '12:02') }],
  ])('a wait that is given %s lasts as long as was asked', async (_, headers) => {
    const { core, relay, say, pass, setClockBy } = await onFakeClock();
    relay.fail(() => ({ status: 429, headers }));
    await say('a', 'one');
    await pass(1000);
    relay.fail();
    setClockBy(shift);
    await core.sharing.tryNow();
    await pass(118_000);
    expect(relay.texts()).toEqual([]);
    await pass(1000);
    setClockBy(shift);
    await say('a', 'two');
    await expect.poll(relay.texts).toEqual(['one', 'two']);
  });
});
