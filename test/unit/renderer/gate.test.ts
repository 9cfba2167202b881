import { expect, test } from 'vitest';
import { foldPassedChecks } from '../../../renderer/audit/fold-checks.ts';
import { grantWords } from '../../../renderer/requests/grant-words.ts';
import { lastWords } from '../../../shared/text.ts';

const check = (summary, more = {}) => ({
  kind: 'launch',
  sessionId: 'a',
  summary,
  decision: { outcome: 'allowed', by: 'gatehouse' },
  ...more,
});

test.each([
  ['one launch', [check('trust'), check('git'), check('location')], [3]],
  ['a launch and a resume', [check('trust'), check('git'), check('trust'), check('git')], [2, 2]],
  ['two sessions', [check('trust'), check('git', { sessionId: 'b' })], [1, 1]],
  ['a failed check', [check('trust', { decision: { outcome: 'denied', by: 'gatehouse' } }), check('git')], [1, 1]],
  ['a change of mode', [check('mode', { decision: { outcome: 'allowed', by: 'person' } }), check('git')], [1, 1]],
])('the audit list folds only the passed checks of one launch: %s', (_, rows, sizes) => {
  expect(foldPassedChecks(rows).map(({ checks }) => checks?.length ?? 1)).toEqual(sizes);
});

test('the buttons name every rule that they would add, and where it would hold', () => {
  const request = { call: { action: { kind: 'shell' } } };
  const rules = ['Bash(make *)', 'Edit(build/**)'];
  expect(grantWords(request, { rules, everywhere: true }, 'shop')).toEqual({
    once: 'only this command',
    session: 'make with any arguments; edits under build/, for this session',
    always: 'make with any arguments; edits under build/, in every repository from now on',
  });
  expect(grantWords(request, { rules: [] }, 'shop').session).toBe('this exact call, for this session');
});

test.each([
  ['Short.\n\nAnd whole.', 'Short. And whole.'],
  ['The first sentence is a long one. Now the tests.', 'Now the tests.'],
  ['one two three four five six seven eight', '…five six seven eight'],
])("an agent's last words start at a sentence or a word", (text, end) => {
  expect(lastWords(text, 22)).toBe(end);
});
