import type { Steps } from '../ui/steps.ts';
import { useParsed } from '../ui/useParsed.ts';
import { type DiffRow, diffRows } from './diff-rows.ts';

function* parseDiff(diff: string): Steps<DiffRow[]> {
  const rows: DiffRow[] = [];
  for (const row of diffRows(diff)) {
    rows.push(row);
    yield;
  }
  return rows;
}

/** The rows of a diff, or undefined while a large one is being parsed. */
export function useDiffRows(diff: string): DiffRow[] | undefined {
  const parsed = useParsed(diff, parseDiff);
  return parsed?.text === diff ? parsed.result : undefined;
}
