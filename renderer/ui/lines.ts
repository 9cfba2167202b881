import { safeCut } from '../../shared/text.ts';

const LONGEST_ROW = 1000;

/** Cuts one line into pieces short enough to lay out quickly. */
export function piecesOf(line: string): string[] {
  if (line.length <= LONGEST_ROW) return [line];
  const pieces: string[] = [];
  for (let start = 0; start < line.length;)
    pieces.push(line.slice(start, (start = safeCut(line, start + LONGEST_ROW))));
  return pieces;
}

export const rowsOf = (text: string): string[] => text.replace(/\n$/, '').split('\n').flatMap(piecesOf);
