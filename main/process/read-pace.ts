// In Electron's main process, waking for a pipe costs far more than reading a line from it.
import { getDefaultHighWaterMark, type Readable, setDefaultHighWaterMark } from 'node:stream';

const GATHER_TEXT_MS = 80;
const FLOOD_BYTES = 32 * 1024;

/** Pipes that are made inside `work` stop reading when they are paused, and do not fill a buffer first. */
export function unbuffered<T>(work: () => T): T {
  const usual = getDefaultHighWaterMark(false);
  setDefaultHighWaterMark(false, 1);
  try {
    return work();
  } finally {
    setDefaultHighWaterMark(false, usual);
  }
}

/** Lets streamed text gather in the pipe, and lets other work in between the chunks of a flood. */
export function paceReading(pipe: Readable, chunk: Buffer, inText: boolean): void {
  const flood = chunk.length >= FLOOD_BYTES;
  if (!flood && !inText) return;
  pipe.pause();
  if (flood) setImmediate(() => pipe.resume());
  else setTimeout(() => pipe.resume(), GATHER_TEXT_MS);
}
