const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export const hasRightToLeft = (text: string): boolean => RIGHT_TO_LEFT.test(text);

/** By most of its words. `dir="auto"` goes by the first letter, and such a sentence often begins with a Latin name. */
export function directionOf(text: string): 'rtl' | 'ltr' {
  if (!hasRightToLeft(text)) return 'ltr';
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  const lead = 2 * words.filter(hasRightToLeft).length - words.length;
  return lead > 0 || (lead === 0 && hasRightToLeft(words[0] ?? '')) ? 'rtl' : 'ltr';
}
