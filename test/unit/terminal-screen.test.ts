import headless from '@xterm/headless';
import { expect, test } from 'vitest';
import { Screen } from '../../main/terminal/host/screen.ts';
import { MOST_WAITING_CHARS, ViewFeed } from '../../main/terminal/host/view-feed.ts';
import { fakeClock } from '../support/fake-clock.ts';

const SIZE = { cols: 20, rows: 6 };
const written = (target, data: string) => new Promise((resolve) => target.write(data, resolve));

async function stateAfter(data: string) {
  const terminal = new headless.Terminal({ ...SIZE, allowProposedApi: true });
  const reports = [];
  terminal.onData((report) => reports.push(report));
  await written(terminal, `${data}\x1b[?25$p\x1b[?1006$p\x1b[6n`);
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y));
  const rows = lines.map((line) => [line.translateToString(true), line.getCell(0).getFgColor()]);
  return { rows, reports, modes: terminal.modes };
}

test.each([
  ['scrollback', 'line\r\n'.repeat(20), 'more'],
  ['a scroll region', '\x1b[?1049hhead\x1b[6;1Hfoot\x1b[2;5r\x1b[5;1Hone', '\r\ntwo\r\nthree'],
  ['a region that has been left', '\x1b[?1049h\x1b[2;3r\x1b[?1049l\x1b[?1049ha', '\r\nb\r\nc\r\nd\r\ne'],
  ['the screen under a full-screen program', 'before\r\n\x1b[?1049h\x1b[Heditor', '\x1b[?1049lafter'],
  ['a colour that is still on', '\x1b[?1049hplain\r\n\x1b[31mred', '\r\nred too'],
  ['the mouse and a hidden cursor', '\x1b[?1002;1006h\x1b[?25l', ''],
  ['half of a sequence', 'one\r\n\x1b[3', '2mgreen'],
  ['half of a title', '\x1b]0;ti', 'tle\x07text'],
])('output goes on from a snapshot as if there had been none: %s', async (_, before, after) => {
  const screen = new Screen(SIZE, () => {});
  await written(screen, before);
  expect(await stateAfter(`\x1b[?25lstale${screen.snapshot()}${after}`)).toEqual(await stateAfter(before + after));
});

test('a page gets one message at a time, and skips to the screen once it is far behind', () => {
  const clock = fakeClock();
  const sent = [];
  const feed = new ViewFeed(
    clock,
    () => 'screen',
    (data) => sent.push(data),
  );
  feed.add('a');
  feed.add('b');
  expect(sent).toEqual(['screen']);
  feed.drawn();
  for (let count = 0; count < 100; count++) feed.add('y'.repeat(MOST_WAITING_CHARS));
  feed.drawn();
  expect(sent, 'snapshots are spaced out').toEqual(['screen', 'ab']);
  clock.advance(1000);
  feed.drawn();
  feed.add('c');
  expect(sent).toEqual(['screen', 'ab', 'screen', 'c']);
});
