import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toStored } from '../../main/sessions/record/items.ts';
import { deleteSession } from '../../main/actions/delete-session.ts';
import { exportSession } from '../../main/actions/export-session.ts';
import { startCore, testMachine } from '../support/core.ts';
import { replyItem, storeReplies } from '../support/history.ts';

async function searchable() {
  const machine = testMachine();
  const core = await startCore(machine);
  async function found(term: string) {
    const hits = [];
    for (let page = { next: undefined }; (page = await core.search.search(term, page.next));) {
      hits.push(...page.hits.map(({ sessionId, seq }) => `${sessionId}${seq}`));
      if (!page.next) return hits;
    }
  }
  return { machine, core, found, say: (id: string, ...texts: string[]) => storeReplies(core.store, id, texts) };
}

test('search finds exactly the items that hold a term, newest first, in any script or punctuation', async () => {
  const { core, found, say } = await searchable();
  const piece = fc.constantFrom(
    'a',
    'B',
    'É',
    'é',
    '数',
    '据',
    '🎉',
    '"',
    '*',
    ' ',
    '(',
    '.',
    '%',
    '\\',
    'OR',
    '-',
    'Ж',
  );
  const text = (minLength: number, maxLength: number) =>
    fc.array(piece, { minLength, maxLength }).map((pieces) => pieces.join(''));
  const texts = await fc.sample(fc.noBias(text(10, 40)), { numRuns: 250 });
  await say('s', ...texts);
  await fc.assert(
    fc.asyncProperty(text(1, 3), async (term) => {
      const expected = [...texts.keys()].filter((seq) => texts[seq].toLowerCase().includes(term.toLowerCase()));
      expect(await found(term)).toEqual(expected.toReversed().map((seq) => `s${seq}`));
      expect(await core.store.reader.search.within('s', term)).toEqual(expected);
    }),
  );
});

test('search follows a changed item, reaches past a preview, and forgets a deleted session', async () => {
  const { machine, core, found, say } = await searchable();
  await say('a', 'the first wording');
  await say('b', 'another wording');
  expect(await found('wording')).toEqual(['b0', 'a0']);
  const call = { id: '1', tool: 'Bash', action: { kind: 'shell', command: 'make', cwd: '/' } };
  const output = `${'noise\n'.repeat(2000)}undefined reference to foo()`;
  await core.store.commit((tx) => {
    tx.items.put('a', toStored(replyItem(0, 'rewritten')));
    tx.items.put('a', toStored({ kind: 'tool', seq: 1, at: 1, call, status: 'failed', output }));
  });
  expect([await found('wording'), await found('to FOO(')]).toEqual([['b0'], ['a1']]);
  expect((await core.search.search('reference')).hits[0].snippet).toEqual([
    expect.stringMatching(/^….* undefined $/),
    'reference',
    ' to foo()',
  ]);

  await core.supervisor.open();
  await exportSession(core, 'a', join(machine.root, 'a.md'));
  expect(readFileSync(join(machine.root, 'a.md'), 'utf8')).toMatch(
    /^# a\n.*rewritten.*```sh\nmake\n```.*to foo\(\)\n```/s,
  );
  await deleteSession(core, 'a');
  await say('c', 'takes the freed row');
  expect([await found('rewritten'), await found('foo()'), core.supervisor.all().map(({ id }) => id)]).toEqual([
    [],
    [],
    ['b'],
  ]);
});
