import { splitLongLine } from '../ui/lines.ts';

export interface DiffRow {
  kind: 'hunk' | 'added' | 'removed' | 'context';
  text: string;
  /** In the old file for a removed line, else in the new one. Absent where a long line continues. */
  number?: number;
  /** Of a context line, in the old file. */
  oldNumber?: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

export function* diffRows(diff: string): Generator<DiffRow> {
  let oldNumber = 1;
  let newNumber = 1;
  for (let start = 0, end: number; diff !== '' && start <= diff.length; start = end + 1) {
    end = diff.indexOf('\n', start);
    if (end < 0) end = diff.length;
    const line = diff.slice(start, end);
    const mark = line[0];
    if (mark !== '+' && mark !== '-' && mark !== ' ' && mark !== undefined) {
      const hunk = HUNK.exec(line);
      if (hunk) {
        oldNumber = Number(hunk[1]);
        newNumber = Number(hunk[2]);
      }
      // Leave out a first header that holds only line numbers, since each row shows its own.
      if (start > 0 || !line.endsWith('@@')) for (const text of splitLongLine(line)) yield { kind: 'hunk', text };
      continue;
    }
    const kind = mark === '+' ? 'added' : mark === '-' ? 'removed' : 'context';
    const [first = '', ...rest] = splitLongLine(line.slice(1, line.endsWith('\r') ? -1 : undefined));
    yield { kind, text: first, number: kind === 'removed' ? oldNumber : newNumber, oldNumber };
    for (const text of rest) yield { kind, text };
    if (kind !== 'added') oldNumber++;
    if (kind !== 'removed') newNumber++;
  }
}
