import type { ReviewFile } from '../../../shared/changes.ts';
import { changedLines, isLong, keyOf, type LoadedDiff, rowsOf } from './file-diffs.ts';

const CHANGED_LINES_PER_SLICE = 20;
const MOST_ROWS_PER_SLICE = 160;

/** A file's heading, or one slice of its diff. */
export interface ReviewItem {
  file: ReviewFile;
  part?: { slice: number; slices: number };
}

/** A file of the review, or one of its hunks. */
export interface Position {
  path: string;
  hunk?: number;
}

/** The number is known before the diff is loaded, and seldom changes with it, so the list keeps its place. */
function slicesOf(file: ReviewFile, diff: LoadedDiff | undefined, split: boolean): number {
  if (isLong(file)) return 1;
  const rows = diff ? rowsOf(diff, split).length : 0;
  return Math.ceil(Math.max(1, changedLines(file) / CHANGED_LINES_PER_SLICE, rows / MOST_ROWS_PER_SLICE));
}

export function reviewItems(
  files: ReviewFile[],
  diffs: Record<string, LoadedDiff | undefined>,
  isFolded: (file: ReviewFile) => boolean,
  split: boolean,
): ReviewItem[] {
  return files.flatMap((file) => {
    const slices = isFolded(file) ? 0 : slicesOf(file, diffs[keyOf(file)], split);
    return [{ file }, ...Array.from({ length: slices }, (_, slice) => ({ file, part: { slice, slices } }))];
  });
}

export function rowsInSlice<T>(rows: T[], slice: number, slices: number): T[] {
  const size = Math.ceil(rows.length / slices);
  return rows.slice(slice * size, (slice + 1) * size);
}

/** The item that holds a file's heading, or a hunk's bar. -1 if there is none. */
export function itemIndexAt(
  items: ReviewItem[],
  { path, hunk }: Position,
  diffs: Record<string, LoadedDiff | undefined>,
  split: boolean,
): number {
  return items.findIndex(({ file, part }) => {
    if (file.path !== path) return false;
    if (hunk === undefined) return true;
    const diff = diffs[keyOf(file)];
    const rows = diff && part ? rowsInSlice(rowsOf(diff, split), part.slice, part.slices) : [];
    return rows.some((row) => row.kind === 'hunk' && row.index === hunk);
  });
}
