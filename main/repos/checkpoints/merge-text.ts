import { join } from 'node:path';
import { mapInBatches } from '../../common/batches.ts';
import type { ObjectStore } from './object-store.ts';

const MERGES_AT_ONCE = 4;

/** Ids of blobs. */
export interface ThreeWay {
  current: string;
  from: string;
  to: string;
}

/** Applies the change between `from` and `to` to `current`. Nothing where they overlap, or are not text. */
export function mergeTexts(store: ObjectStore, merges: ThreeWay[]): Promise<(string | undefined)[]> {
  if (merges.length === 0) return Promise.resolve([]);
  return store.inScratch(async (scratch) => {
    await store.extract(
      merges.flatMap(({ current, from, to }) => [current, from, to]),
      scratch,
    );
    return mapInBatches(
      merges,
      async ({ current, from, to }) => {
        const files = [current, from, to].map((id) => join(scratch, id));
        const { code, stdout } = await store.exec(['merge-file', '--stdout', '--quiet', ...files]);
        return code === 0 ? store.line(['hash-object', '-w', '--stdin'], { input: stdout }) : undefined;
      },
      MERGES_AT_ONCE,
    );
  });
}
