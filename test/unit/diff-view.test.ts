import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from '../../renderer/action/diff-rows.ts';
import { changedWords, pairsOf } from '../../renderer/changes/review/pairs.ts';

test('each side of a split diff is its own file, with its own numbers, and a unified one keeps every line', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '', '+c', '-d', '@@ e', '\\ f'), { maxLength: 12 });
  return fc.assert(
    fc.property(lines, lines, (before, after) => {
      const [old, now] = [before, after].map((each) => ['top', ...each]);
      const [hunk] = structuredPatch('', '', `${old.join('\n')}\n`, `${now.join('\n')}\n`, '', '', {
        context: 99,
      }).hunks;
      fc.pre(hunk !== undefined);
      const rows = [...diffRows(`@@ -1 +1 @@\n${hunk.lines.join('\n')}`)];
      const numbered = (file) => file.map((text, index) => [index + 1, text]);
      const pairs = pairsOf(rows, true);
      expect(pairs.flatMap(({ row }) => (row ? [[row.oldNumber, row.text]] : []))).toEqual(numbered(old));
      expect(pairs.flatMap(({ other }) => (other ? [[other.number, other.text]] : []))).toEqual(numbered(now));
      expect(pairsOf(rows, false).map(({ row }) => row)).toEqual(rows);
    }),
  );
});

test('words are marked only in lines that are alike', () => {
  expect(changedWords('let total = 1;', 'let sum = 1;')).toEqual([{ start: 4, end: 9 }]);
  expect(changedWords('return everything', 'nothing(alike)')).toEqual([]);
});
