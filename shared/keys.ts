/** What a key event says of its key. */
export interface KeyPress {
  key: string;
  code: string;
  keyCode?: number;
  shiftKey?: boolean;
}

const PLACES: Record<string, string> = { Comma: ',', Period: '.', Slash: '/', Minus: '-', Equal: '=' };
const LATIN = /^\p{Script=Latin}$/u;

/**
 * The name that shortcuts know a key by: a capital letter, a digit, a sign, or a name such as `Enter`. What the layout
 * types comes first, so that Dvorak's D is D. A layout that lacks the character has it where a US keyboard does.
 */
export function keyName({ key, code, keyCode = 0, shiftKey }: KeyPress): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  // Many layouts have no backtick, or have it as a dead key.
  if (code === 'Backquote') return '`';
  const placed = /^Key([A-Z])$/.exec(code)?.[1];
  // Arabic and Thai type signs with Shift on a letter's key, and Chromium still gives that letter's code.
  if (shiftKey && placed?.charCodeAt(0) === keyCode && !LATIN.test(key)) return placed;
  if (/^[\d,./=`-]$/.test(key)) return key;
  // On AZERTY and Czech, the digits need Shift.
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  if (digit) return digit;
  if (key === '+') return '=';
  // A key such as Escape or Enter is itself, wherever it has been moved to.
  if (/^([ -~]|[A-Z]\w+)$/.test(key) && !/^(Dead|Process|Unidentified)$/.test(key)) return key;
  // A layout with é or ğ has all of A to Z elsewhere.
  return (LATIN.test(key) ? undefined : placed) ?? PLACES[code] ?? key;
}
