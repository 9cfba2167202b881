import { useEffect, useMemo, useState } from 'react';
import { type DiffRow, diffRows } from './diff-rows.ts';

const MAX_SYNC_CHARS = 200_000;
const ROWS_PER_TASK = 10_000;

/** The rows of a diff. A large one is parsed over several tasks, and is undefined until that is done. */
export function useDiffRows(diff: string): DiffRow[] | undefined {
  const small = useMemo(() => (diff.length <= MAX_SYNC_CHARS ? [...diffRows(diff)] : undefined), [diff]);
  const [large, setLarge] = useState<{ diff: string; rows: DiffRow[] }>();
  useEffect(() => {
    if (small) return;
    const reader = diffRows(diff);
    const rows: DiffRow[] = [];
    function readMore(): void {
      for (let count = 0; count < ROWS_PER_TASK; count++) {
        const next = reader.next();
        if (next.done) return setLarge({ diff, rows });
        rows.push(next.value);
      }
      timer = setTimeout(readMore);
    }
    let timer = setTimeout(readMore);
    return () => clearTimeout(timer);
  }, [diff, small]);
  return small ?? (large?.diff === diff ? large.rows : undefined);
}
