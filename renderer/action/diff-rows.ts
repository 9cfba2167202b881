import { piecesOf } from '../ui/lines.ts';

export interface DiffRow {
  kind: 'hunk' | 'added' | 'removed' | 'context';
  text: string;
  /** In the old file for a removed line, else in the new one. Absent where a long line continues. */
  number?: number;
  /** Of a context line, in the old file. */
  oldNumber?: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

export function diffRows(diff: string): DiffRow[] {
  const rows: DiffRow[] = [];
  let [oldNumber, newNumber] = [1, 1];
  for (const line of diff === '' ? [] : diff.split('\n')) {
    const mark = line[0];
    if (mark !== '+' && mark !== '-' && mark !== ' ' && mark !== undefined) {
      const hunk = HUNK.exec(line);
      if (hunk) [oldNumber, newNumber] = [Number(hunk[1]), Number(hunk[2])];
      // The first hunk's numbers are beside its lines already.
      if (rows.length > 0 || !line.endsWith('@@')) for (const text of piecesOf(line)) rows.push({ kind: 'hunk', text });
      continue;
    }
    const kind = mark === '+' ? 'added' : mark === '-' ? 'removed' : 'context';
    const number = kind === 'removed' ? oldNumber : newNumber;
    const before = oldNumber;
    if (kind !== 'added') oldNumber++;
    if (kind !== 'removed') newNumber++;
    piecesOf(line.slice(1).replace(/\r$/, '')).forEach((text, index) =>
      rows.push(index === 0 ? { kind, text, number, oldNumber: before } : { kind, text }),
    );
  }
  return rows;
}
