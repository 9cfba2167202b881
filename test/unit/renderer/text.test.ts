import { Terminal } from '@xterm/headless';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { opensByType } from '../../../main/repos/open-in.ts';
import { directionOf } from '../../../renderer/ui/direction.ts';
import { filePlaceOf, PATH_AND_LINE } from '../../../renderer/ui/file-places.ts';
import { parseOutput, terminalRows, withoutColours } from '../../../renderer/ui/terminal-lines.ts';
import { sourceOf, splitMarkdown } from '../../../shared/markdown-parts.ts';

const plain = (output: string) => terminalRows(output).map((row) => withoutColours(row).trimEnd());

test.each([
  ['10%\r50%\r100%\n', ['100%']],
  ['one\r\ntwo\r\n', ['one', 'two']],
  ['|\b/\b-\bok', ['ok']],
  ['a: 1%\nb: 1%\n\x1b[2A\x1b[2Ka: done\n\x1b[2Kb: done\n', ['a: done', 'b: done']],
  ['\x1b]8;;https://example.com\x07link\x1b]8;;\x1b\\ \x1b[?25lhidden cursor\x1b(B\x07', ['link hidden cursor']],
])('the output %j is left as a terminal would leave it', (output, rows) => {
  expect(plain(output)).toEqual(rows);
});

test('output ends up as it does in xterm', () => {
  const piece = fc.oneof(
    fc.stringMatching(/^[a-z ]{1,4}$/),
    fc.constantFrom(
      '\r',
      '\n',
      '\b',
      ...'K 1K 2K J A 2A F G 3G C 2D 31m 1;32m 0m'.split(' ').map((code) => `\x1b[${code}`),
    ),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30, size: 'max' }), async (pieces) => {
      const terminal = new Terminal({ cols: 200, rows: 40, convertEol: true, allowProposedApi: true });
      await new Promise<void>((resolve) => terminal.write(pieces.join(''), resolve));
      const rows = Array.from({ length: 40 }, (_, row) =>
        terminal.buffer.active.getLine(row).translateToString().trimEnd(),
      );
      terminal.dispose();
      expect(plain(pieces.join('')).join('\n')).toBe(rows.join('\n').trimEnd());
    }),
  );
});

test('a colour goes on over the end of a line, and over the cut in a long one', () => {
  const rows = terminalRows(`\x1b[31mone\n${'x'.repeat(2500)}\n\x1b[0mplain\nstill plain`);
  expect(rows.map((row) => row.startsWith('\x1b[31m'))).toEqual([true, true, true, true, true, false]);
  expect(rows.map((row) => withoutColours(row).length)).toEqual([3, 1000, 1000, 500, 5, 11]);
});

test.each([
  ['lines', 'one line\n'],
  ['a progress bar', '50%\r'],
  ['colours in one line', '\x1b[31mred\x1b[0m '],
])('parsing an output of %s can pause after each piece', (_, piece) => {
  expect([...parseOutput(piece.repeat(3000))].length).toBeGreaterThanOrEqual(3000);
});

test.each([
  ['React היא ספרייה טובה', 'rtl'],
  ['مرحبا world', 'rtl'],
  ['The word שלום means peace', 'ltr'],
])('%s runs %s', (text, direction) => expect(directionOf(text)).toBe(direction));

test('path:line is found in prose', () => {
  const prose =
    'See (src/a.ts:12), app/[id]/page.tsx:3:9, "Makefile:4" and C:\\code\\é.cs:7-9, at 12:30 on 10.0.0.1:80 or https://a.io/b.js:1.';
  expect(prose.match(PATH_AND_LINE)).toEqual([
    'src/a.ts:12',
    'app/[id]/page.tsx:3:9',
    'Makefile:4',
    'C:\\code\\é.cs:7-9',
  ]);
});

test.each([
  ['a.ts:12:5', '/code/shop', { path: 'a.ts', line: 12 }],
  ['file:///code/shop/a.ts#L3-L9', '/code/shop', { path: '/code/shop/a.ts', line: 3 }],
  ['docs/guide.md#usage', '/code/shop', { path: 'docs/guide.md' }],
  ['file:///c:/code/a.ts:2', 'C:\\code', { path: 'c:/code/a.ts', line: 2 }],
  ...[
    '/code/shop2/a.ts',
    'a/../../b',
    '~/.ssh/config',
    'vscode://file/a',
    '#top',
    '\\\\host\\a.ts',
    'file://host/a.ts/../..',
  ].map((target) => [target, '/code/shop', undefined]),
])('the link %s in %s leads to %j', (target, folder, place) => expect(filePlaceOf(target, folder)).toEqual(place));

test('an opener that would run a script is told from an editor', () => {
  const commands = ['xdg-open', '/usr/bin/open', 'cmd /c start', 'open -a Zed', 'code -r', 'openvscode'];
  expect(commands.filter(opensByType)).toEqual(['xdg-open', '/usr/bin/open', 'cmd /c start']);
});

test.each([
  ['a list', '- one item\n  - and its part\n', /^- one/],
  ['a table', '| 1 | 2 |\n', /^\|/],
  ['short lines', 'a\n', /^a/],
  ['one line of marks', '*a* [b', /./],
])('%s without a blank line is cut into light parts', (_, piece, start) => {
  const text = piece.repeat(3000);
  const parts = splitMarkdown({ text }, { soft: 2000, hard: 12_000, marks: 600 }).map((part) => part.text);
  expect(parts.join('')).toBe(text);
  expect(parts.filter((part) => part.match(/[\n*[|-]/g)?.length > 601 || !start.test(part))).toEqual([]);
});

test('one line gets half the marks of a part, and a table gets them all', () => {
  const partsOf = (text) => splitMarkdown({ text }, { soft: 2000, hard: 12_000, marks: 600 }).length;
  expect(['*a* '.repeat(150), '*a* '.repeat(200), '| 1 | 2 |\n'.repeat(90)].map(partsOf)).toEqual([1, 2, 1]);
});

test.each([
  [
    'nested items',
    `- top\n${'    - sub\n'.repeat(200)}- next\n    - its own\n`,
    /^- sub\n(- sub\n)*- next\n {4}- its own\n$/,
  ],
  ['a table without outer pipes', `a | b\n--- | ---\n${'1 | 2\n'.repeat(200)}`, /^a \| b\n--- \| ---\n1 \| 2\n/],
  [
    "prose after a fence on a bullet's line",
    `- \`\`\`sh\n  ls\n  \`\`\`\n\n${'Some words.\n\n'.repeat(200)}`,
    /^Some words/,
  ],
])('%s are drawn as such after a cut', (_, text, last) => {
  const parts = splitMarkdown({ text }, { soft: 2000, hard: 12_000, marks: 600 });
  expect(parts.length).toBeGreaterThan(1);
  expect(sourceOf(parts.at(-1))).toMatch(last);
});
