import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineReader } from '../../main/process/line-reader.ts';
import { splitMarkdown } from '../../shared/markdown-parts.ts';

test('lines come out whole wherever the bytes are cut', () => {
  const line = fc.string({ unit: 'grapheme' }).filter((text) => text.trim() !== '' && !text.includes('\n'));
  return fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const read = [];
      const reader = new LineReader(10_000, (text) => read.push(text));
      const bytes = Buffer.from(lines.join('\n\n'));
      for (let start = 0; start < bytes.length; start += size) reader.push(bytes.subarray(start, start + size));
      reader.flush();
      expect(read).toEqual(lines);
    }),
  );
});

test('a line at the limit is read, and nothing after one past it', () => {
  const read = [];
  const reader = new LineReader(4, (text) => read.push(text));
  expect(['1234\n', '123', '45', '\nok\n'].map((text) => reader.push(Buffer.from(text)))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(read).toEqual(['1234']);
});

test('Markdown parts join to the exact text, stay bounded, and split no character', () => {
  const piece = fc.constantFrom(
    'word ',
    '\n',
    '\n\n',
    '```js\n',
    '```\n',
    '| a |\n',
    '| - |\n',
    '🙂',
    '- item\n',
    'x'.repeat(70),
  );
  return fc.assert(
    fc.property(fc.array(piece, { maxLength: 120, size: 'max' }), (pieces) => {
      const parts = splitMarkdown({ text: pieces.join('') }, { soft: 20, hard: 60 });
      expect(parts.map((part) => part.text).join('')).toBe(pieces.join(''));
      expect(parts.filter(({ text }) => text.length > 60 || !text.isWellFormed())).toEqual([]);
    }),
  );
});

test('a part cut from a code block or a table carries its opening', () => {
  const leadIns = (text: string) => splitMarkdown({ text }, { soft: 10, hard: 40 }).map((part) => part.leadIn);
  expect(leadIns(`\`\`\`js\n${'one();\n\n'.repeat(6)}`)).toEqual([undefined, '```js\n']);
  expect(leadIns(`| a |\n| - |\n${'| 1 |\n'.repeat(7)}`)).toEqual([undefined, '| a |\n| - |\n']);
});
