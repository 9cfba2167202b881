// Lays one file's diff out as rows: its hunks, and the unchanged lines that the person has asked to see between them.
import type { Hunk, LineSpan } from '../../../shared/changes.ts';
import { type DiffRow, diffRows } from '../../action/diff-rows.ts';
import { splitLongLine } from '../../ui/lines.ts';
import { type Pair, pairsOf } from './pairs.ts';

const CONTEXT_LINES = 3;
const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;

export interface ParsedHunk extends Hunk {
  /** The function or heading that it lies in. */
  section: string;
  rows: DiffRow[];
}

/** `gap` counts the gaps from the one before the first hunk. `hidden` is not known for the last until the file is read. */
export type ReviewRow =
  | { kind: 'line'; pair: Pair }
  | { kind: 'hunk'; index: number; hunk: ParsedHunk }
  | { kind: 'gap'; gap: number; hidden?: number };

/** The file's lines, and how many of them to show beside the hunks on both sides of each gap. */
export interface Context {
  lines: string[];
  shown: Record<number, number>;
}

// git numbers a span of no lines by the line before it.
const spanOf = (start = '', count = '1'): LineSpan => ({
  start: Number(start) + Number(count === '0'),
  count: Number(count),
});

export function parseHunks(hunks: string): ParsedHunk[] {
  return hunks.split(/\n(?=@@ )/).flatMap((text) => {
    const [header, oldStart, oldCount, newStart, newCount, section = ''] = HEADER.exec(text) ?? [];
    if (!header) return [];
    const rows = [...diffRows(text.replace(/^(@@[^@]*@@).*/, '$1'))];
    return [{ old: spanOf(oldStart, oldCount), new: spanOf(newStart, newCount), section, rows }];
  });
}

const endOf = ({ start, count }: LineSpan): number => start + count;

function gapRows(
  gap: number,
  above: ParsedHunk | undefined,
  below: ParsedHunk | undefined,
  context?: Context,
): ReviewRow[] {
  const from = above ? endOf(above.new) : 1;
  const to = below ? below.new.start : context && context.lines.length + 1;
  if (to === undefined) {
    // git gives three lines after a change, if the file has them.
    const ending = above?.rows.filter(({ number }) => number !== undefined).slice(-CONTEXT_LINES) ?? [];
    return ending.filter(({ kind }) => kind === 'context').length === CONTEXT_LINES ? [{ kind: 'gap', gap }] : [];
  }
  const shift = above ? endOf(above.old) - from : 0;
  const lines = (start: number, end: number): ReviewRow[] =>
    (context?.lines.slice(start - 1, end - 1) ?? []).flatMap((line, index) =>
      splitLongLine(line).map((text, piece): ReviewRow => {
        const numbers = piece === 0 && { number: start + index, oldNumber: start + index + shift };
        const row: DiffRow = { kind: 'context', text, ...numbers };
        return { kind: 'line', pair: { row, other: row } };
      }),
    );
  const shown = context?.shown[gap] ?? 0;
  const top = from + (above ? shown : 0);
  const bottom = to - (below ? shown : 0);
  if (top >= bottom) return lines(from, to);
  return [...lines(from, top), { kind: 'gap', gap, hidden: bottom - top }, ...lines(bottom, to)];
}

export function reviewRows(hunks: ParsedHunk[], split: boolean, context?: Context): ReviewRow[] {
  if (hunks.length === 0) return [];
  const rows = hunks.flatMap((hunk, index): ReviewRow[] => [
    ...gapRows(index, hunks[index - 1], hunk, context),
    { kind: 'hunk', index, hunk },
    ...pairsOf(hunk.rows, split).map((pair): ReviewRow => ({ kind: 'line', pair })),
  ]);
  return [...rows, ...gapRows(hunks.length, hunks.at(-1), undefined, context)];
}
