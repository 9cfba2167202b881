import * as fc from 'fast-check';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Feed } from '../../main/sessions/record/feed.ts';
import { Journal } from '../../main/sessions/record/journal.ts';
import { fakeClock } from '../support/fake-clock.ts';

/** A journal on a store whose transactions end, oldest first, when and how the test says. */
function journalOnSlowDisk() {
  const disk = { title: undefined, items: new Map(), writes: [] };
  const inFlight = [];
  const store = {
    commit(write) {
      const steps = [];
      write({
        sessions: { put: ({ title }) => steps.push(() => (disk.title = title)) },
        items: { put: (_, { preview }) => steps.push(() => disk.items.set(preview.seq, preview.message)) },
        note: (value) => steps.push(() => disk.writes.push(value)),
      });
      return steps.length === 0
        ? Promise.resolve()
        : new Promise((resolve, reject) => inFlight.push({ steps, resolve, reject }));
    },
  };
  async function end(succeeds: boolean) {
    const transaction = inFlight.shift();
    if (succeeds) transaction?.steps.forEach((step) => step());
    if (succeeds) transaction?.resolve();
    else transaction?.reject(new Error('disk is full'));
    await setImmediate();
  }
  const clock = fakeClock();
  const services = { store, clock, feed: new Feed(clock, () => {}), log: { error() {} } };
  return { journal: new Journal(services, { id: 's' }, 0), disk, inFlight, end };
}

test('a save waits for the commit before it, and stores what that one failed to', async () => {
  const { journal, disk, end } = journalOnSlowDisk();
  journal.append({ kind: 'notice', level: 'info', message: 'first' });
  void journal.save();
  const seenOnceSaved = journal.save().then(() => [...disk.items.values()]);
  await end(false);
  await end(true);
  expect(await seenOnceSaved).toEqual(['first']);
});

test('the write of a failed commit is dropped, and that of a failed save is kept', async () => {
  const { journal, disk, end } = journalOnSlowDisk();
  const failure = journal.commit((tx) => tx.note('dropped')).catch(({ message }) => message);
  await end(false);
  void journal.save((tx) => tx.note('kept'));
  await end(false);
  void journal.save();
  await end(true);
  expect([await failure, disk.writes]).toEqual(['disk is full', ['kept']]);
});

test('whichever transactions fail, a commit that resolves has stored all that came before it, in order', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom('append', 'replace', 'patch', 'save', 'commit', 'succeed', 'fail'), { size: 'medium' }),
      async (steps) => {
        const { journal, disk, inFlight, end } = journalOnSlowDisk();
        const items = [];
        const writes = [];
        const shortfalls = [];
        for (const [index, step] of steps.entries()) {
          if (step === 'append') items.push(journal.append({ kind: 'notice', level: 'info', message: `${index}` }));
          if (step === 'replace' && items[0]) items[0] = journal.replace({ ...items[0], message: `${index}` });
          if (step === 'patch') journal.patch({ title: `${index}` });
          if (step === 'succeed' || step === 'fail') await end(step === 'succeed');
          if (step === 'save') {
            writes.push(index);
            void journal.save((tx) => tx.note(index));
          }
          if (step === 'commit') {
            const due = { items: items.length, writes: writes.length };
            const check = () =>
              (disk.items.size < due.items || disk.writes.length < due.writes) && shortfalls.push(index);
            journal.commit().then(check, () => {});
          }
        }
        void journal.save();
        await setImmediate();
        while (inFlight.length > 0) await end(true);
        expect(shortfalls).toEqual([]);
        expect(disk).toEqual({
          title: journal.session.title,
          items: new Map(items.map(({ seq, message }) => [seq, message])),
          writes,
        });
      },
    ),
  ));
