import { setImmediate as nextTick } from 'node:timers/promises';

const FILES_AT_ONCE = 200;
const ITEMS_PER_TASK = 2000;

/** Like `Promise.all` over a map, a few at a time, so that a long list neither blocks main nor runs out of handles. */
export async function mapInBatches<T, R>(
  items: T[],
  work: (item: T) => Promise<R>,
  size = FILES_AT_ONCE,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += size) {
    results.push(...(await Promise.all(items.slice(start, start + size).map(work))));
    await nextTick();
  }
  return results;
}

/** A loop that lets other work in. */
export async function forEachYielding<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    work(item);
    if (++count % ITEMS_PER_TASK === 0) await nextTick();
  }
}
