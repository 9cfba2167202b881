/** Moves a cut back by one if it would split a surrogate pair. */
export function safeCut(text: string, index: number): number {
  const before = text.charCodeAt(index - 1);
  return index < text.length && before >= 0xd800 && before <= 0xdbff ? index - 1 : index;
}

export const head = (text: string, length: number): string => text.slice(0, safeCut(text, length));

export const tail = (text: string, length: number): string =>
  text.length <= length ? text : text.slice(safeCut(text, text.length - length));

export function firstLine(text: string, length: number): string {
  const line = head(text.trimStart(), length + 2).split(/\r?\n/, 1)[0] ?? '';
  return line.length > length ? `${head(line, length).trimEnd()}…` : line;
}

/** The end of a text on one line, from the start of a sentence if one begins within `length` characters of it. */
export function lastWords(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (line.length <= length) return line;
  const end = line.slice(safeCut(line, line.length - length));
  const sentence = /[.!?] (?=\S)|[。！？](?=\S)/.exec(end);
  return sentence ? end.slice(sentence.index + sentence[0].length) : `…${end.replace(/^\S{0,20} /, '')}`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : nouns}`;
}

const MOST_NAMED = 5;

/** The first few names, and how many others there are. */
export function someOf(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more.toLocaleString('en-US')} more` : '');
}
