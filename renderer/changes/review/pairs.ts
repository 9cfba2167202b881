import { diffWordsWithSpace } from 'diff';
import type { Span } from '../../../shared/action.ts';
import type { DiffRow } from '../../action/diff-rows.ts';

const MAX_COMPARED_CHARS = 500;
/** Below this share of common text, marking words would mark nearly everything. */
const MIN_SIMILARITY = 0.3;

/** One row of the view. In a unified diff, `other` is not drawn: it is the line that `row` is compared with. */
export interface Pair {
  row?: DiffRow;
  other?: DiffRow;
}

/** Lines up each run of removed lines with the added lines after it. In a split view, `row` is the left side. */
export function pairsOf(rows: DiffRow[], split: boolean): Pair[] {
  const pairs: Pair[] = [];
  let at = 0;
  function takeRun(kind: DiffRow['kind']): DiffRow[] {
    const from = at;
    while (rows[at]?.kind === kind) at++;
    return rows.slice(from, at);
  }
  while (at < rows.length) {
    const removed = takeRun('removed');
    const added = takeRun('added');
    const length = split ? Math.max(removed.length, added.length) : removed.length;
    for (let index = 0; index < length; index++) pairs.push({ row: removed[index], other: added[index] });
    if (!split) added.forEach((row, index) => pairs.push({ row, other: removed[index] }));
    if (removed.length + added.length === 0) {
      pairs.push({ row: rows[at], other: rows[at] });
      at++;
    }
  }
  return pairs;
}

/** The words of `text` that `other` lacks. */
export function changedWords(text: string, other: string): Span[] {
  if (text === other || Math.max(text.length, other.length) > MAX_COMPARED_CHARS) return [];
  const spans: Span[] = [];
  let at = 0;
  let common = 0;
  for (const { value, added, removed } of diffWordsWithSpace(text, other)) {
    if (added) continue;
    if (removed) spans.push({ start: at, end: at + value.length });
    else common += value.trim().length;
    at += value.length;
  }
  return common >= MIN_SIMILARITY * Math.min(text.trim().length, other.trim().length) ? spans : [];
}
