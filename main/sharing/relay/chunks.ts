export const CHUNK_BYTES = 56 * 1024;
/** Leaves 2 KiB of a 64 KiB body for the fields around the text. */
const ENCODED_BYTES = 62 * 1024;
const NEWLINE = 0x0a;

/** How many bytes JSON adds to each byte of UTF-8. */
const ESCAPE_COST = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte < 0x80 ? JSON.stringify(String.fromCharCode(byte)).length - 3 : 0,
);

/** Where the chunk that starts at `from` ends: at a line's end if it holds one, and never inside a character. */
export function chunkEnd(text: Uint8Array, from: number): number {
  let end = Math.min(text.length, from + CHUNK_BYTES);
  let encoded = end - from;
  for (let at = from; at < end; at++) encoded += ESCAPE_COST[text[at] ?? 0] ?? 0;
  while (encoded > ENCODED_BYTES) encoded -= 1 + (ESCAPE_COST[text[--end] ?? 0] ?? 0);
  if (end === text.length) return end;
  const line = text.subarray(from, end).lastIndexOf(NEWLINE);
  if (line >= 0) return from + line + 1;
  while (((text[end] ?? 0) & 0xc0) === 0x80) end--;
  return end;
}
