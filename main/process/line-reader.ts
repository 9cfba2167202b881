import { StringDecoder } from 'node:string_decoder';

const NEWLINE = 0x0a;

/** Cuts a byte stream into lines, in time linear in its length. */
export class LineReader {
  readonly #maxBytes: number;
  readonly #onLine: (line: string) => void;
  readonly #decoder = new StringDecoder();
  #line = '';
  #length = 0;

  constructor(maxBytes: number, onLine: (line: string) => void) {
    this.#maxBytes = maxBytes;
    this.#onLine = onLine;
  }

  /** Returns false once a line has passed the limit. Nothing is read after that. */
  push(chunk: Buffer): boolean {
    for (let start = 0; this.#length <= this.#maxBytes;) {
      const end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end < 0 ? undefined : end);
      // Decoding as it comes keeps that work out of the task that parses a long line.
      this.#line += this.#decoder.write(piece);
      this.#length += piece.length;
      if (this.#length > this.#maxBytes) break;
      if (end < 0) return true;
      this.flush();
      start = end + 1;
    }
    this.#line = '';
    return false;
  }

  /** Delivers what has been read of the current line. */
  flush(): void {
    if (this.#length > this.#maxBytes) return;
    const line = this.#line + this.#decoder.end();
    this.#line = '';
    this.#length = 0;
    if (line.trim() !== '') this.#onLine(line);
  }
}
