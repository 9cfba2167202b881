import { safeCut } from '../../shared/text.ts';

const MAX_ROW_CHARS = 1000;

/** Cuts one line into pieces short enough to lay out quickly. */
export function splitLongLine(line: string): string[] {
  if (line.length <= MAX_ROW_CHARS) return [line];
  const pieces: string[] = [];
  let start = 0;
  while (start < line.length) {
    const end = safeCut(line, start + MAX_ROW_CHARS);
    pieces.push(line.slice(start, end));
    start = end;
  }
  return pieces;
}

export const rowsOf = (text: string): string[] => text.replace(/\n$/, '').split('\n').flatMap(splitLongLine);
