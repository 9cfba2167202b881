// What is known of a value before the line runs.
import type { Span } from '../../../../shared/action.ts';
import type { Word } from '../shell/words.ts';

export interface Value {
  /** `files` are objects such as `Get-ChildItem` gives, which the next cmdlet opens. `text` is plain data. */
  kind: 'text' | 'files' | 'any';
  /** One for each item, or for each pattern of items. */
  words: Word[];
}

export const unknownValue = (text: string, span: Span, kind: Value['kind'] = 'any'): Value => ({
  kind,
  words: [{ text, span, unknown: 'many' }],
});

export const isKnown = ({ unknown, glob, below }: Word): boolean => !unknown && !glob && !below;

/** As text, a file is its name in Windows PowerShell and its whole path in later versions. */
export const asArguments = ({ kind, words }: Value): Word[] =>
  kind === 'files' ? words.map(({ text, span }) => ({ text, span, unknown: 'many' })) : words;

export function together(values: Value[]): Value {
  const kinds = new Set(values.map(({ kind }) => kind));
  const [kind = 'text'] = kinds;
  return kinds.size > 1
    ? { kind: 'any', words: values.flatMap(asArguments) }
    : { kind, words: values.flatMap(({ words }) => words) };
}

/** A value that is made from this one. It can be a file only if this one could. */
export const derived = (from: Value | undefined, text: string, span: Span): Value =>
  unknownValue(text, span, from?.kind === 'text' ? 'text' : 'any');
