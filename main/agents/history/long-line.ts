/** Each string keeps this much. */
export const KEPT_STRING_BYTES = 256 * 2 ** 10;
/** A line that is still longer than this, or has more values than this, is skipped. */
export const MAX_KEPT_BYTES = 4 * 2 ** 20;
export const MOST_VALUES = 30_000;

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_BRACKET = 0x5b;
const OPEN_BRACE = 0x7b;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const CUT_MARK = Buffer.from('\\n[The rest was too long to import.]');

const continuesCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** Cuts the long strings out of a line of JSON as it streams past. Parsing the whole line would stall the process. */
export class LongLine {
  #kept: Buffer[] = [];
  #keptBytes = 0;
  #values = 0;
  /** How far into a string the line is, or -1 outside one. */
  #stringBytes = -1;
  #afterBackslash = false;
  #hexDigitsLeft = 0;
  #dropping = false;

  push(piece: Buffer): void {
    let keptFrom = 0;
    for (let index = 0; index < piece.length; index++) {
      const byte = piece[index] ?? 0;
      if (this.#stringBytes < 0) {
        if (byte === QUOTE) this.#stringBytes = 0;
        else if (byte === COMMA || byte === OPEN_BRACKET || byte === OPEN_BRACE) this.#values++;
        continue;
      }
      this.#stringBytes++;
      if (this.#afterBackslash) {
        this.#afterBackslash = false;
        this.#hexDigitsLeft = byte === LETTER_U ? 4 : 0;
      } else if (this.#hexDigitsLeft > 0) {
        this.#hexDigitsLeft--;
      } else if (byte === QUOTE) {
        if (this.#dropping) keptFrom = index;
        this.#dropping = false;
        this.#stringBytes = -1;
      } else {
        this.#afterBackslash = byte === BACKSLASH;
        if (this.#dropping || this.#stringBytes <= KEPT_STRING_BYTES || continuesCharacter(byte)) continue;
        this.#keep(piece.subarray(keptFrom, index));
        this.#keep(CUT_MARK);
        this.#dropping = true;
      }
    }
    if (!this.#dropping) this.#keep(piece.subarray(keptFrom));
  }

  /** The shortened line, unless it is still too long. */
  text(): string | undefined {
    if (this.#keptBytes > MAX_KEPT_BYTES || this.#values > MOST_VALUES) return undefined;
    return Buffer.concat(this.#kept).toString();
  }

  #keep(bytes: Buffer): void {
    this.#keptBytes += bytes.length;
    if (this.#keptBytes <= MAX_KEPT_BYTES) this.#kept.push(bytes);
  }
}
