import * as fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHUNK_BYTES, chunkEnd } from '../../main/sharing/relay/chunks.ts';
import { secureAddress } from '../../main/sharing/outbox/address.ts';
import { backoffMs } from '../../main/sharing/outbox/backoff.ts';
import { ContinuationWriter } from '../../main/sessions/record/continuation-writer.ts';
import { Journal } from '../../main/sessions/record/journal.ts';
import { MAX_ARCHIVE_BYTES } from '../../shared/sharing.ts';
import { startCore, testMachine, until } from '../support/core.ts';
import { fakeClock } from '../support/fake-clock.ts';
import { storedSession, storeReplies } from '../support/history.ts';
import { projectRoot } from '../support/machine.ts';
import { RELAY_TOKEN } from '../support/relay.ts';
import { relayed } from '../support/relayed.ts';

/** Archives `text` as a session's next generation, and returns what was logged. */
async function archive({ store, feed }, id: string, text: string) {
  await storeReplies(store, id, text.match(/[^]{1,100000}/gu));
  const warnings = [];
  const log = { warn: (line) => warnings.push(line), error: (line) => warnings.push(line) };
  const services = { store, feed, log, clock: fakeClock() };
  const journal = new Journal(services, storedSession(id), await store.tables.items.count(id));
  await new ContinuationWriter(journal, store, log).write('compact');
  return warnings;
}

const AWKWARD = '"quoted" \\ \u0001\u001b 🎉 naïve 日本語\t';
function textOf(bytes: number) {
  const line = `${AWKWARD.repeat(7)}\n`;
  const lines = `${AWKWARD.repeat(9000)}\n${line.repeat(Math.floor(bytes / Buffer.byteLength(line)) - 1400)}`;
  return lines + '.'.repeat(bytes - Buffer.byteLength(lines));
}

describe('the chunker', () => {
  const run = fc
    .tuple(
      fc.constantFrom('a', '\n', '"', '\\', '\u0000', '\u001f', 'é', '日', '🎉', '\u2028', 'word \r\n'),
      fc.nat(40_000),
    )
    .map(([piece, count]) => piece.repeat(count));

  test('keeps every encoded chunk small, cuts at line ends and characters, and loses no byte', () =>
    fc.assert(
      fc.property(fc.array(run, { maxLength: 12 }), (runs) => {
        const bytes = Buffer.from(runs.join(''));
        const chunks = [];
        for (let at = 0; at < bytes.length;) chunks.push(bytes.toString('utf8', at, (at = chunkEnd(bytes, at))));
        expect(chunks.join('') === runs.join('')).toBe(true);
        for (const chunk of chunks) {
          expect(chunk).not.toBe('');
          expect(Buffer.byteLength(chunk)).toBeLessThanOrEqual(CHUNK_BYTES);
          expect(Buffer.byteLength(JSON.stringify(chunk))).toBeLessThan(63 * 1024);
        }
        for (const chunk of chunks.slice(0, -1)) expect(chunk.endsWith('\n') || !chunk.includes('\n')).toBe(true);
      }),
    ));

  test('fills a chunk of plain text', () => expect(chunkEnd(Buffer.alloc(10 ** 6, 'a'), 5)).toBe(5 + CHUNK_BYTES));
});

test('back-off doubles up to five minutes, with jitter', () => {
  expect([1, 2, 3, 30].map((failures) => backoffMs(failures, 1))).toEqual([1000, 2000, 4000, 300_000]);
  expect(backoffMs(3, 0)).toBe(2000);
});

test('plain HTTP goes to this computer alone', () => {
  const address = (given: string) => secureAddress(given, '/v1/ping', 'http').href;
  expect(address(' relay.example.com/team/ ')).toBe('https://relay.example.com/team/v1/ping');
  expect(address('http://localhost:8787')).toBe('http://localhost:8787/v1/ping');
  for (const given of ['http://relay.example.com', 'http://127.0.0.1.example.com'])
    expect(() => address(given)).toThrow('not encrypted');
  expect(() => address('ftp://relay.example.com')).toThrow('not an address');
});

test('nothing is queued while no destination is set up', async () => {
  const core = await startCore(testMachine());
  await storeReplies(core.store, 'a', ['private']);
  expect(await core.sharing.status()).toMatchObject({ relay: { state: 'off', waiting: 0 }, hub: { waiting: 0 } });
});

test('a record is stored with its fact, or neither is', async () => {
  const { core, relay, say, status } = await relayed();
  relay.fail(() => ({ status: 401 }));
  await say('a', 'kept');
  const item = { preview: { kind: 'reply', seq: 1, at: 1, text: 'lost' }, unfinished: false };
  const both = core.store.commit((tx) => ['a', 'no such session'].forEach((id) => tx.items.put(id, item)));
  await expect(both).rejects.toThrow('FOREIGN KEY');
  expect([await core.store.tables.items.count('a'), (await status()).waiting]).toEqual([1, 1]);
});

test.each([
  ['a refused token', { status: 401 }, 'refused the token'],
  ['a lost connection', 'drop', 'cannot be reached'],
  ['a sign-in page', { status: 200, body: '<html>Hotel</html>' }, 'not a relay'],
  ['a redirect', { status: 307, headers: { location: '/elsewhere' } }, 'not a relay'],
])('%s pauses delivery and poisons nothing', async (_, fault, words) => {
  const { core, relay, say, status, drained, failed } = await relayed();
  relay.fail(() => fault);
  await say('a', 'one', 'two');
  expect((await failed()).message).toContain(words);
  expect(await status()).toMatchObject({ state: 'paused', waiting: 2, poisoned: 0 });
  await expect(core.sharing.testRelay()).rejects.toThrow(words);
  relay.fail();
  await core.sharing.testRelay();
  await drained();
  expect(relay.texts()).toEqual(['one', 'two']);
  expect(relay.records()[1].occurred_at).toBe(new Date(1001).toISOString());
  expect(await status()).toMatchObject({ state: 'working', problem: undefined });
});

test('Retry-After is honoured, even against Try now', async () => {
  const clock = fakeClock();
  const { core, relay, say, drained, failed } = await relayed({ clock });
  relay.fail(() => ({ status: 429, headers: { 'retry-after': '120' } }));
  await say('a', 'one');
  await failed();
  const times = [];
  relay.fail(() => void times.push(clock.now()));
  const asked = clock.now();
  clock.advance(119_000);
  await core.sharing.testRelay();
  await core.store.settled();
  clock.advance(1000);
  await drained();
  expect(times.map((at) => at - asked)).toEqual([119_000, 120_000]);
});

test('a refused record blocks no other, and can be inspected, retried or discarded', async () => {
  const { core, relay, say, status, drained } = await relayed();
  relay.fail(() => ([2, 3].includes(relay.requests.length) ? { status: 422, body: 'Not that' } : undefined));
  await say('a', 'one', 'two', 'three', 'four');
  await drained();
  expect(relay.texts()).toEqual(['one', 'four']);
  const [two, three] = await core.store.tables.outbox.poisoned();
  expect(two).toMatchObject({ payload: { text: 'two' }, poison: 'The relay refused it (422). Not that' });
  await core.sharing.settlePoisoned(three.seq, 'discard');
  await core.sharing.settlePoisoned(two.seq, 'retry');
  await drained();
  expect(relay.texts()).toEqual(['one', 'four', 'two']);
  expect((await status()).poisoned).toBe(0);
});

test('an archive that cannot get through holds up no message', async () => {
  const { core, relay, say } = await relayed();
  relay.fail(({ url }) => (url === '/v1/archives' ? { status: 500 } : undefined));
  await archive(core, 'a', 'early');
  await say('a', 'later');
  await expect.poll(relay.texts).toEqual(['early', 'later']);
  expect(relay.archives()).toEqual([]);
});

test('past its bound the outbox stops growing, and makes up the rest in order', async () => {
  const { core, relay, say, status, drained } = await relayed();
  await core.store.tables.reporter.configure('relay', true, 3);
  relay.fail(() => ({ status: 401 }));
  const decision = { outcome: 'allowed', by: 'person', waitedMs: 5 };
  const subject = { kind: 'call', tool: 'Bash', action: { kind: 'shell', command: 'make' }, risk: 'low' };
  await say('a', ...'12345');
  await core.store.tables.audit.put({
    id: 'x',
    at: 9,
    sessionId: 'a',
    agentId: 'demo',
    repoPath: '/',
    subject,
    decision,
  });
  await say('a', ...'678');
  expect(await status()).toMatchObject({ waiting: 3, behind: true });
  relay.fail();
  await core.sharing.tryNow();
  await drained();
  expect(relay.records().map(({ text, action }) => text ?? action)).toEqual([...'12345', 'make', ...'678']);
});

test('a generation holds only what is new', async () => {
  const { core, relay, drained } = await relayed();
  for (const text of ['first', 'second']) await archive(core, 'a', text);
  await drained();
  expect(relay.archives()).toMatchObject([
    { generation: 1, text: 'first' },
    { generation: 2, text: 'second' },
  ]);
});

test('a reply with no generation is an error, and one with another is a refusal', async () => {
  const { core, relay, failed } = await relayed({ clock: fakeClock() });
  const chunks = () => relay.requests.filter(({ route }) => route === '/v1/archives').length;
  const answer =
    (archive) =>
    ({ url }) =>
      url === '/v1/archives' ? { status: 200, body: { ok: true, archive: archive() } } : undefined;

  relay.fail(answer(() => undefined));
  await archive(core, 'a', 'x'.repeat(2 * CHUNK_BYTES));
  await until(() => relay.count() === 2);
  await core.sharing.tryNow();
  expect((await failed()).message).toContain('names no generation');
  relay.fail(answer(() => ({ generation: chunks() })));
  await core.sharing.tryNow();
  await expect
    .poll(() => core.store.tables.outbox.poisoned())
    .toMatchObject([{ poison: expect.stringContaining('moved an archive') }]);
});

test('a 9 MiB archive keeps its newest 8, cut at a character, and reports the cut', async () => {
  const { core, relay, drained } = await relayed();
  const text = `${'日'.repeat(3 * 2 ** 20 - 1)}end`;
  const warnings = await archive(core, 'a', text);
  await drained();
  const droppedBytes = 2 ** 20 + 2;
  expect(warnings).toEqual([expect.stringContaining(`oldest ${droppedBytes} bytes`)]);
  expect((await core.store.tables.items.page('a')).at(-1).archive).toMatchObject({ droppedBytes });
  const [arrived] = relay.archives();
  expect([arrived.droppedBytes, arrived.text === text.slice(droppedBytes / 3)]).toEqual([droppedBytes, true]);
});

const RECORDS = Number(process.env.RECORDS ?? 1000);

test(
  `${RECORDS} records and 8 MiB arrive whole, in order and once, through faults and kills`,
  { timeout: 240_000, tags: ['slow'] },
  async () => {
    const { machine, core, relay } = await relayed();
    relay.fail(() => ({ status: 401 }));
    const text = textOf(MAX_ARCHIVE_BYTES);
    await archive(core, 'big', text);
    const [sessions, each] = [[...'abcde'], RECORDS / 5];
    const expected = sessions.length * each + (await core.store.tables.items.count('big')) - 1;
    await core.close();

    const rolls = await fc.sample(fc.noBias(fc.nat(999)), { numRuns: 5000 });
    const FAULTS = ['drop', 'stall', { status: 429, headers: { 'retry-after': '1' } }, { status: 500 }];
    const seen = new Set();
    let [sender, kills] = [undefined, 0];
    relay.fail(({ url }) => {
      // Chunks are few, so they get faults more often. Records get as many faults, whatever their number.
      const roll = Math.floor(
        rolls[relay.requests.length % rolls.length] / (url === '/v1/archives' ? 12 : 10_000 / RECORDS),
      );
      const fault = FAULTS[Math.floor(roll / 3)];
      if (roll === 12) kills += Number(sender.kill('SIGKILL'));
      seen.add(fault);
      return fault;
    });
    const done = () => relay.count() >= expected && relay.archives().length > 0;
    onTestFinished(() => void sender.kill('SIGKILL'));
    while (!done()) {
      const job = JSON.stringify({ machine: { data: machine.data, env: machine.env }, sessions, each });
      sender = spawn(process.execPath, [join(projectRoot, 'test/support/sender.ts'), job], {
        env: machine.env,
        stdio: 'inherit',
      });
      await expect.poll(() => sender.signalCode ?? sender.exitCode ?? done(), { timeout: 200_000 }).not.toBe(false);
      expect(sender.exitCode).toBeNull();
    }

    expect(kills).toBeGreaterThan(5);
    expect(FAULTS.filter((fault) => !seen.has(fault))).toEqual([]);
    const arrived = Map.groupBy(relay.records(), (record) => record.session_id);
    for (const id of sessions)
      expect(arrived.get(id).map((record) => record.text)).toEqual(
        Array.from({ length: each }, (_, index) => `${id} ${index}`),
      );
    expect([relay.count(), relay.generationsBegun(), relay.archives()[0].text === text]).toEqual([expected, 1, true]);
    const chunks = relay.requests.filter(({ route }) => route === '/v1/archives');
    expect(Math.max(...chunks.map(({ bytes }) => bytes))).toBeLessThan(64 * 1024);
    // A restart that began the archive again would send far more.
    expect(chunks.length).toBeLessThan(1.6 * new Set(chunks.map(({ key }) => key)).size);
  },
);

describe('tokens', () => {
  test('without a key store they are in an owner-only file, and nowhere else', async () => {
    const { machine, core, relay, say, failed } = await relayed();
    relay.fail(() => ({ status: 401, body: `Who is ${RELAY_TOKEN}?` }));
    await say('a', 'one');
    await failed();
    expect(statSync(join(machine.data, 'tokens.json')).mode & 0o777).toBe(0o600);
    const status = await core.sharing.status();
    expect(status.keyStore).toBe(false);
    const settings = readFileSync(join(machine.data, 'settings.json'), 'utf8');
    expect(JSON.stringify([settings, core.logged, core.pushes, status])).not.toContain(RELAY_TOKEN);
  });

  test('one can be removed, even while its destination is off, and is not sent again', async () => {
    const { machine, core, relay, say, status } = await relayed();
    await core.sharing.setToken('hub', 'made-up-key');
    expect((await core.sharing.status()).hub).toMatchObject({ state: 'off', hasToken: true });
    for (const name of ['hub', 'relay']) await core.sharing.setToken(name, '');
    await say('a', 'one');
    await core.sharing.tryNow();
    expect(await status()).toMatchObject({ state: 'paused', hasToken: false, waiting: 1 });
    expect((await core.sharing.status()).hub.hasToken).toBe(false);
    expect([readFileSync(join(machine.data, 'tokens.json'), 'utf8'), relay.requests]).toEqual(['{}', []]);
  });

  test('with a key store they are encrypted, and a pasted header works', async () => {
    const cipher = {
      available: async () => true,
      encrypt: (text) => Buffer.from(text).reverse(),
      decrypt: (bytes) => bytes.reverse().toString(),
    };
    const { machine, core } = await relayed({ cipher });
    await core.sharing.setToken('relay', ` Bearer ${RELAY_TOKEN}\n`);
    await core.sharing.testRelay();
    expect(JSON.parse(readFileSync(join(machine.data, 'tokens.json'), 'utf8'))).toEqual({
      relay: { encrypted: expect.any(String) },
    });
  });
});

test('`npm run relay` starts a receiver that Test connection accepts', async () => {
  const { machine, core } = await relayed();
  const example = spawn(process.execPath, [join(projectRoot, 'examples/relay/main.ts'), '--port', '0'], {
    cwd: machine.root,
    env: machine.env,
  });
  onTestFinished(() => void example.kill());
  const [, url, token] = /Address: (.*)\nToken: (.*)/.exec(String(await once(example.stdout, 'data')));
  await core.settings.change(['relay', 'url'], `${url}/`);
  await expect(core.sharing.testRelay()).rejects.toThrow('refused the token');
  await core.sharing.setToken('relay', token);
  await core.sharing.testRelay();
});
