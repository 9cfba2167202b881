import { createReadStream } from 'node:fs';
import { setImmediate as nextTask } from 'node:timers/promises';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { LongLine, MOST_VALUES } from './long-line.ts';

const NEWLINE = 0x0a;
const TASK_MS = 10;
const ENDING_BYTES = 4096;

/** A line that is too long to read even without its long strings. */
export class Oversized {
  readonly ending: string;

  constructor(ending: string) {
    this.ending = ending;
  }
}

/** The value in a text, or `undefined` if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    // `trim` also takes off a byte order mark.
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

class Line {
  #pieces: Buffer[] = [];
  #bytes = 0;
  #long?: LongLine;
  #ending = Buffer.alloc(0);

  push(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    // A line this short is within every limit.
    if (this.#bytes <= MOST_VALUES) return;
    this.#long ??= new LongLine();
    for (const each of this.#pieces.splice(0)) {
      this.#long.push(each);
      this.#ending = Buffer.concat([this.#ending, each.subarray(-ENDING_BYTES)]).subarray(-ENDING_BYTES);
    }
  }

  /** Nothing for a blank line. */
  *value(): Generator<unknown> {
    const text = this.#long ? this.#long.text() : Buffer.concat(this.#pieces).toString();
    if (text === undefined) yield new Oversized(this.#ending.toString());
    else if (text.trim() !== '') yield parseJson(text);
  }
}

/** Each line's value: `undefined` for a damaged one. Other work gets its turn, however slow the reader of these is. */
export async function* jsonLines(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<unknown, void> {
  let line = new Line();
  let taskBegan = performance.now();
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      if (performance.now() - taskBegan > TASK_MS) {
        await nextTask();
        taskBegan = performance.now();
      }
      const end = chunk.indexOf(NEWLINE, start);
      line.push(chunk.subarray(start, end < 0 ? undefined : end));
      if (end < 0) break;
      yield* line.value();
      line = new Line();
      start = end + 1;
    }
  }
  yield* line.value();
}

export async function* fileLines(file: string | undefined): AsyncGenerator<unknown, void> {
  try {
    yield* jsonLines(createReadStream(file ?? ''));
  } catch (error) {
    throw new ProblemError({
      message: "This session's file could not be read.",
      hint: 'The agent may have deleted or moved it. Open the list of sessions again.',
      detail: messageOf(error),
    });
  }
}
