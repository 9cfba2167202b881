import { safeCut } from './text.ts';

export interface MarkdownPart {
  text: string;
  /** The code fence or table header that `text` continues; render `leadIn + text`. */
  leadIn?: string;
}

export interface PartSizes {
  /** Cut at the first block boundary past this length. */
  soft: number;
  /** Past this length, cut inside a block. */
  hard: number;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^ *\|[ |:]*-[ |:-]*\r?\n$/;
const MAX_LEAD_IN = 1000;

/** Finds the first place at which the text can be cut so that each side renders as it would together. */
function firstCut(
  { text, leadIn = '' }: MarkdownPart,
  { soft, hard }: PartSizes,
): { at: number; leadIn?: string } | undefined {
  const source = leadIn + text.slice(0, hard + 1);
  let fence: string | undefined;
  let opening: string | undefined;
  let previous = '';
  let at = -leadIn.length;
  for (const line of source.split(/(?<=\n)/)) {
    if (at > 0 && at >= soft && !fence && previous.trim() === '' && /^\S/.test(line)) return { at };
    if (at + line.length > hard) {
      const carried = opening && opening.length <= MAX_LEAD_IN ? opening : undefined;
      return { at: at > 0 ? at : safeCut(text, hard), leadIn: carried };
    }
    const marker = FENCE.exec(line)?.[1];
    if (fence) {
      if (marker?.startsWith(fence) && line.trim() === marker) fence = opening = undefined;
    } else if (marker) {
      fence = marker;
      opening = line.trimStart();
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
  while (rest.text.length > sizes.soft) {
    const cut = firstCut(rest, sizes);
    if (!cut) break;
    parts.push({ text: rest.text.slice(0, cut.at), leadIn: rest.leadIn });
    rest = { text: rest.text.slice(cut.at), leadIn: cut.leadIn };
  }
  return [...parts, rest];
}
