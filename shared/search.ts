import { actionInWords } from './action.ts';
import { subjectInFull } from './audit.ts';
import { head } from './text.ts';
import type { Item } from './transcript.ts';

export const SEARCHED_CHARS = 250_000;
export const MOST_MATCHES = 1000;

export interface SearchHit {
  sessionId: string;
  seq: number;
  at: number;
  /** The text before the match, the match, and the text after it. */
  snippet: [string, string, string];
}

export interface SearchPage {
  hits: SearchHit[];
  /** Where the next page starts, if there may be one. */
  next?: number;
}

function textsOf(item: Item): (string | undefined)[] {
  switch (item.kind) {
    case 'prompt':
    case 'reply':
    case 'thinking':
      return [item.text];
    case 'tool':
      return [
        actionInWords(item.call.action, true),
        item.output,
        item.decision?.by === 'person' ? item.decision.reason : undefined,
      ];
    case 'question':
      return [subjectInFull({ kind: 'question', question: item.question }), item.decision?.reason];
    case 'notice':
      return [item.message, item.detail];
    default:
      return [];
  }
}

export const searchedText = (item: Item): string => head(textsOf(item).filter(Boolean).join('\n'), SEARCHED_CHARS);

/** Matches the term as it is typed, in any case. */
export const patternOf = (term: string, flags = ''): RegExp =>
  new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), `iu${flags}`);
