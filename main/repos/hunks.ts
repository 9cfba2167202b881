import type { LineSpan } from '../../shared/changes.ts';

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+$/g) ?? [];

/** `text` with the lines of `span` replaced by those that `source` has in `sourceSpan`. Line ends stay as they are. */
export function spliceLines(text: string, span: LineSpan, source: string, sourceSpan: LineSpan): string {
  const lines = linesOf(text);
  const taken = linesOf(source).slice(sourceSpan.start - 1, sourceSpan.start - 1 + sourceSpan.count);
  return [lines.slice(0, span.start - 1), taken, lines.slice(span.start - 1 + span.count)].flat().join('');
}
