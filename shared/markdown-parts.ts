import { safeCut } from './text.ts';

export interface MarkdownPart {
  text: string;
  /** The code fence or table header that `text` continues. It is empty within a list. */
  leadIn?: string;
}

export interface PartSizes {
  /** Cut at the first block boundary past this length. */
  soft: number;
  /** Past this length, cut inside a block. */
  hard: number;
  /** Past this many marks, cut inside a block too. Drawing costs by the element, however short the text is. */
  marks?: number;
}

const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)[ |:]*-[ |:-]*\r?\n$/;
const MAX_LEAD_IN = 1000;
const MARKS_PER_LINE = 3;
/** Marks in one line cost more, since the parser tries to pair each with the others. */
const SHARE_OF_ONE_LINE = 0.5;
const IS_MARK = Uint8Array.from({ length: 128 }, (_, code) =>
  Number('*_[]<>|`~&@+-:\\'.includes(String.fromCharCode(code))),
);

/** Counts a line's marks, up to `most`. `end` is where the count stopped. */
function marksIn(line: string, most: number): { count: number; end: number } {
  let count = 0;
  let end = 0;
  while (end < line.length && count <= most) count += IS_MARK[line.charCodeAt(end++)] ?? 0;
  return { count, end };
}

/** Finds the first place at which the text can be cut so that each side renders as it would together. */
function firstCut(
  { text, leadIn = '' }: MarkdownPart,
  { soft, hard, marks = Infinity }: PartSizes,
): { at: number; leadIn?: string } | undefined {
  const source = leadIn + text.slice(0, hard + 1);
  let fence: string | undefined;
  let opening: string | undefined;
  let previous = '';
  let at = -leadIn.length;
  let spare = marks;
  for (const [line] of source.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (at > 0 && at >= soft && !fence && previous.trim() === '' && /^\S/.test(line)) return { at };
    const most = Math.min(spare, marks * SHARE_OF_ONE_LINE);
    const { count, end } = fence || at < 0 ? { count: 0, end: line.length } : marksIn(line, most);
    if (at >= 0) spare -= count + (fence ? 1 : MARKS_PER_LINE);
    // A list is best cut before one of its outer items, so those are taken somewhat early.
    const nearlyFull = at > 0 && spare < marks / 4 && !fence && /^([-*+]|\d+[.)]) /.test(line);
    if (at + line.length > hard || nearlyFull || end < line.length || (spare < 0 && at > 0)) {
      const carried = opening && opening.length <= MAX_LEAD_IN ? opening : undefined;
      return {
        at: at > 0 ? at : safeCut(text, Math.min(hard, end)),
        leadIn: at > 0 && !fence && LIST_ITEM.test(line) ? '' : carried,
      };
    }
    const marker = FENCE.exec(line)?.[1];
    if (fence) {
      if (marker?.startsWith(fence) && line.trim() === marker) fence = opening = undefined;
    } else if (marker) {
      fence = marker;
      opening = line.slice(line.indexOf(marker));
    } else if (line.trim() === '') {
      opening = undefined;
    } else if (!opening && TABLE_RULE.test(line)) {
      opening = previous + line;
    }
    previous = line;
    at += line.length;
  }
  return undefined;
}

/** Splits Markdown into parts that join to the exact text. Only the last part can change as more text arrives. */
export function splitMarkdown(whole: MarkdownPart, sizes: PartSizes): MarkdownPart[] {
  const parts: MarkdownPart[] = [];
  let rest = whole;
  for (let cut = firstCut(rest, sizes); cut; cut = firstCut(rest, sizes)) {
    parts.push({ text: rest.text.slice(0, cut.at), leadIn: rest.leadIn });
    rest = { text: rest.text.slice(cut.at), leadIn: cut.leadIn };
  }
  return [...parts, rest];
}

/** The Markdown to draw for a part. Cut from their list, indented items would be taken for code. */
export function sourceOf({ leadIn, text }: MarkdownPart): string {
  if (leadIn !== '') return (leadIn ?? '') + text;
  const indent = new RegExp(`^[ \\t]{0,${text.search(/\S|$/)}}`, 'gm');
  const end = text.search(/^\S|$(?![^])/m);
  return text.slice(0, end).replace(indent, '') + text.slice(end);
}
