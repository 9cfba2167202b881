// Names the changes that lines of text cannot show. Its inputs have one character for each byte.
import { isUtf8 } from 'node:buffer';

const UTF8_MARK = '\xEF\xBB\xBF';

export function encodingOf(bytes: string): string {
  if (/^(\xFF\xFE|\xFE\xFF)/.test(bytes)) return 'UTF-16';
  if (bytes.includes('\0')) return 'binary';
  if (!isUtf8(Buffer.from(bytes, 'latin1'))) return 'an 8-bit encoding';
  return bytes.startsWith(UTF8_MARK) ? 'UTF-8 with a byte-order mark' : 'UTF-8';
}

function lineEndsOf(lines: string[]): string | undefined {
  const crlf = lines.filter((line) => line.endsWith('\r')).length;
  if (lines.length === 0) return undefined;
  return crlf === 0 ? 'LF' : crlf === lines.length ? 'CRLF' : 'mixed';
}

/** The lines on one side of some hunks. A last line that has no end is `unended`. */
function sideOf(all: string[], sign: '+' | '-'): { lines: string[]; unended: string[] } {
  const side = { lines: [] as string[], unended: [] as string[] };
  for (const [index, line] of all.entries())
    if (line.startsWith(sign)) side[all[index + 1]?.startsWith('\\') ? 'unended' : 'lines'].push(line.slice(1));
  return side;
}

/** `only` when the lines would look the same on both sides. */
export function invisibleChanges(hunks: string): { sentences: string[]; only: boolean } {
  // ASCII with LF has none, and taking megabytes of it apart would hold main up.
  if (!/[\r\x80-\xFF]/.test(hunks)) return { sentences: [], only: false };
  const all = hunks.split('\n');
  const before = sideOf(all, '-');
  const after = sideOf(all, '+');
  const [was, is] = [before, after].map(({ lines, unended }) => [...lines, ...unended].join('\n')) as [string, string];
  if (!was || !is) return { sentences: [], only: false };
  const sentences: string[] = [];
  const oldEnds = lineEndsOf(before.lines);
  const newEnds = lineEndsOf(after.lines);
  if (oldEnds && newEnds && oldEnds !== newEnds) sentences.push(`Line ends: ${oldEnds} → ${newEnds}.`);
  // Plain ASCII fits any encoding, so it shows no change of one.
  const bothShowOne =
    [was, is].every((text) => /[\x80-\xFF]/.test(text)) || was.startsWith(UTF8_MARK) || is.startsWith(UTF8_MARK);
  if (bothShowOne && encodingOf(was) !== encodingOf(is))
    sentences.push(`Encoding: ${encodingOf(was)} → ${encodingOf(is)}.`);
  const visible = (text: string): string => text.replace(UTF8_MARK, '').replace(/\r$/gm, '');
  const only = sentences.length > 0 && before.unended.length === after.unended.length && visible(was) === visible(is);
  return { sentences, only };
}
