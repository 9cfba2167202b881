/** One row of a table of patterns. A test checks that the example matches. */
export type PatternRow = readonly [example: string, pattern: RegExp];

export const matchesAny = (rows: readonly PatternRow[], text: string): boolean =>
  rows.some(([, pattern]) => pattern.test(text));

/** Matches exactly the names in these space-separated lists. */
export function oneOf(...lists: string[]): RegExp {
  const names = lists.flatMap((list) => list.split(' '));
  return new RegExp(`^(${names.map((name) => name.replace(/[.+[]/g, '\\$&')).join('|')})$`);
}
