/** Moves a cut back by one if it would split a surrogate pair. */
export function safeCut(text: string, index: number): number {
  const before = text.charCodeAt(index - 1);
  return index < text.length && before >= 0xd800 && before <= 0xdbff ? index - 1 : index;
}

export const head = (text: string, length: number): string => text.slice(0, safeCut(text, length));

export function firstLine(text: string, length: number): string {
  const line = head(text.trimStart(), length + 2).split(/\r?\n/, 1)[0] ?? '';
  return line.length > length ? `${head(line, length).trimEnd()}…` : line;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : nouns}`;
}
