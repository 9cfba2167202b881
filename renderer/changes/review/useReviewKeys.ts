import { type KeyboardEvent, useRef } from 'react';
import type { Comparison, ReviewFile } from '../../../shared/changes.ts';
import { keyName } from '../../../shared/keys.ts';
import { isLong, keyOf, loadDiff, useFileDiffs } from './file-diffs.ts';
import type { Position } from './review-items.ts';
import type { ReviewPosition } from './useReviewPosition.ts';
import { isViewed, toggleViewed, useViewed } from './viewed.ts';

/** N and P go to the next and previous file, J and K to the next and previous hunk, and V marks a file as viewed. */
export function useReviewKeys(
  sessionId: string,
  comparison: Comparison,
  { read, goTo, followScroll }: ReviewPosition,
): (event: KeyboardEvent) => void {
  const { files } = comparison;
  /** J and K may wait for a diff, and the keys after them wait their turn. */
  const queue = useRef(Promise.resolve());

  async function countHunks(file: ReviewFile): Promise<number> {
    if (isLong(file) || isViewed(useViewed.getState().marks, file)) return 0;
    await loadDiff({ sessionId, comparison, file });
    return useFileDiffs.getState()[keyOf(file)]?.parsed?.length ?? 0;
  }

  async function nextHunk(start: number, startHunk: number | undefined, by: 1 | -1): Promise<Position | undefined> {
    for (let at = start, file; (file = files[at]); at += by) {
      const count = await countHunks(file);
      const nearest = by > 0 ? 0 : count - 1;
      const hunk = at === start ? (startHunk ?? -1) + by : nearest;
      if (hunk >= 0 && hunk < count) return { path: file.path, hunk };
    }
  }

  async function act(key: string): Promise<void> {
    const from = read();
    // The first file is current before any move, and when the chosen one has left the review.
    const found = files.findIndex(({ path }) => path === from?.path);
    const at = Math.max(0, found);
    if (key === 'j' || key === 'k') {
      const next = await nextHunk(at, found < 0 ? undefined : from?.hunk, key === 'j' ? 1 : -1);
      // Stay where a click or a scroll led while the diff loaded.
      if (next && read() === from) goTo(next);
      return;
    }
    const file = files[at + ({ n: 1, p: -1 }[key] ?? 0)];
    if (!file) return;
    goTo({ path: file.path });
    if (key === 'v') toggleViewed(sessionId, file);
  }

  return (event) => {
    const key = keyName(event).toLowerCase();
    if (!/^[npjkv]$/.test(key)) return followScroll();
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.defaultPrevented) return;
    if ((event.target as Element).closest('textarea, select, [role=menu]')) return;
    event.preventDefault();
    queue.current = queue.current.then(() => act(key));
  };
}
