import { type KeyboardEvent, type RefObject, useRef } from 'react';
import type { VListHandle } from 'virtua';
import type { Comparison, ReviewFile } from '../../../shared/changes.ts';
import { keyName } from '../../../shared/keys.ts';
import { isLong, keyOf, loadDiff, rowsOf, useFileDiffs } from './file-diffs.ts';
import { type ReviewItem, rowsInSlice } from './review-items.ts';
import { isViewed, toggleViewed, useViewed } from './viewed.ts';

const MOST_FRAMES = 30;

interface Parts {
  sessionId: string;
  comparison: Comparison;
  items: ReviewItem[];
  list: RefObject<VListHandle | null>;
  /** The file at the top of the screen. */
  current: ReviewFile;
  split: boolean;
  showFile: (file: ReviewFile | undefined) => void;
}

/** The list draws a row a frame or two after it has scrolled to it. */
function focusHunk(name: string, frames = MOST_FRAMES): void {
  const bar = document.querySelector<HTMLElement>(`[data-hunk="${CSS.escape(name)}"]`);
  if (!bar && frames > 0) requestAnimationFrame(() => focusHunk(name, frames - 1));
  bar?.scrollIntoView({ block: 'start' });
  bar?.focus({ preventScroll: true });
}

/** N and P go to the next and previous file, J and K to the next and previous hunk, and V marks a file as viewed. */
export function useReviewKeys({
  sessionId,
  comparison,
  items,
  list,
  current,
  split,
  showFile,
}: Parts): (event: KeyboardEvent) => void {
  const { files } = comparison;
  const last = useRef<{ path: string; index: number }>(undefined);

  async function stepHunk(by: 1 | -1): Promise<void> {
    const focused = document.activeElement instanceof HTMLElement && document.activeElement.dataset.hunk;
    const from = focused && last.current ? last.current : { path: current.path, index: -1 };
    let index: number | undefined = from.index + by;
    for (
      let at = files.findIndex(({ path }) => path === from.path), file;
      (file = files[at]);
      at += by, index = undefined
    ) {
      if (isLong(file) || isViewed(useViewed.getState().marks, file)) continue;
      await loadDiff({ sessionId, comparison, file });
      const diff = useFileDiffs.getState()[keyOf(file)];
      const wanted: number = index ?? (by > 0 ? 0 : (diff?.parsed?.length ?? 0) - 1);
      if (!diff?.parsed?.[wanted]) continue;
      const holdsIt = ({ file: other, part }: ReviewItem): boolean =>
        other === file &&
        !!part &&
        rowsInSlice(rowsOf(diff, split), part.slice, part.slices).some(
          (row) => row.kind === 'hunk' && row.index === wanted,
        );
      last.current = { path: file.path, index: wanted };
      const name = `${wanted} ${file.path}`;
      if (!document.querySelector(`[data-hunk="${CSS.escape(name)}"]`))
        list.current?.scrollToIndex(items.findIndex(holdsIt));
      return focusHunk(name);
    }
  }

  return (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.defaultPrevented) return;
    if ((event.target as Element).closest('textarea, select, [role=menu]')) return;
    const at = files.indexOf(current);
    const act = {
      n: () => showFile(files[at + 1]),
      p: () => showFile(files[at - 1]),
      j: () => void stepHunk(1),
      k: () => void stepHunk(-1),
      v: () => toggleViewed(sessionId, current),
    }[keyName(event).toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  };
}
