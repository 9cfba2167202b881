// On Windows a program gets one line of text, and finds its arguments in it.

/** By the rules of Microsoft's C library. */
export function splitCommandLine(line: string): string[] {
  const args: string[] = [];
  let current: string | undefined;
  let quoted = false;
  for (const [piece, slashes, quotes] of line.matchAll(/(\\*)("+)|\\+|[ \t]|[^\\" \t]+/g)) {
    if (!quoted && /^[ \t]$/.test(piece)) {
      if (current !== undefined) args.push(current);
      current = undefined;
    } else if (slashes === undefined || quotes === undefined) current = (current ?? '') + piece;
    else {
      const escaped = slashes.length % 2;
      current = (current ?? '') + '\\'.repeat(slashes.length >> 1) + '"'.repeat(escaped);
      for (let left = quotes.length - escaped; left > 0; left--) {
        if (quoted && left > 1) {
          current += '"';
          left--;
        } else quoted = !quoted;
      }
    }
  }
  return current === undefined ? args : [...args, current];
}

const needsQuotes = (text: string): boolean =>
  text.split(/(?<!\\)"/).some((piece, index) => index % 2 === 0 && /\s/.test(piece));

/** Windows PowerShell puts quotes around an argument with a blank outside its own quotes, and escapes nothing. */
export const asWindowsPowerShellPasses = (args: string[]): string[] =>
  splitCommandLine(args.map((text) => (needsQuotes(text) ? `"${text}"` : text)).join(' '));
