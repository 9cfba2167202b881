import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { ReviewFile } from '../../../shared/changes.ts';
import type { Position, ReviewItem } from './review-items.ts';

export interface ReviewPosition {
  /** Absent until the first move or scroll. */
  currentPath: string | undefined;
  /** The row to keep drawn, since it may hold the focus and the keys would be lost with it. */
  keepMounted: number[];
  /** Up to date before the next render, for a key that follows another at once. */
  read: () => Position | undefined;
  goTo: (position: Position) => void;
  /** The person may scroll now, so the position goes with the top of the screen until the next `goTo`. */
  followScroll: () => void;
  onScroll: (offset: number) => void;
}

interface Parts {
  files: ReviewFile[];
  items: ReviewItem[];
  indexOf: (position: Position) => number;
  list: RefObject<VListHandle | null>;
  frame: RefObject<HTMLElement | null>;
}

const topOf = (element?: Element | null): number => element?.getBoundingClientRect().top ?? 0;

/** Scroll events come a frame late, and the last files cannot reach the top, so a move sets the position itself. */
export function useReviewPosition({ files, items, indexOf, list, frame }: Parts): ReviewPosition {
  const position = useRef<Position>(undefined);
  const followsScroll = useRef(true);
  const [currentPath, setCurrentPath] = useState<string>();
  const [target, setTarget] = useState<Position>();
  const targetIndex = target ? indexOf(target) : -1;
  const scroller = (): HTMLElement | null | undefined => frame.current?.querySelector<HTMLElement>('.review-scroll');

  /** The list hides a new row until it has measured it, and what is hidden takes no focus. */
  function focusOnceShown(bar: HTMLElement, wanted: Position): void {
    if (position.current !== wanted || !bar.isConnected || document.activeElement !== scroller()) return;
    bar.focus({ preventScroll: true });
    if (document.activeElement !== bar) requestAnimationFrame(() => focusOnceShown(bar, wanted));
  }
  const reveal = useEffectEvent((wanted: Position): void => {
    if (targetIndex < 0) return;
    const bar = scroller()?.querySelector<HTMLElement>(`[data-hunk="${CSS.escape(`${wanted.hunk} ${wanted.path}`)}"]`);
    list.current?.scrollToIndex(targetIndex, { offset: topOf(bar) - topOf(bar?.closest('.diff')) });
    if (bar) focusOnceShown(bar, wanted);
  });
  useLayoutEffect(() => target && reveal(target), [target]);

  function moveTo(next: Position): void {
    position.current = next;
    setCurrentPath(next.path);
  }
  function goTo(next: Position): void {
    // What has the focus may be scrolled or folded away. A comment that is being typed keeps it.
    if (frame.current?.querySelector(':focus:not(textarea)')) scroller()?.focus({ preventScroll: true });
    followsScroll.current = false;
    moveTo(next);
    setTarget(next);
  }
  function onScroll(offset: number): void {
    if (!followsScroll.current || !list.current) return;
    const topFile = items[list.current.findItemIndex(offset + 1)]?.file;
    if (!topFile) return;
    const filesBelow = files.findIndex(({ path }) => path === position.current?.path) - files.indexOf(topFile);
    const isAtEnd = offset + list.current.viewportSize >= list.current.scrollSize - 1;
    if (filesBelow < 0 || (filesBelow > 0 && !isAtEnd)) moveTo({ path: topFile.path });
  }
  return {
    currentPath,
    keepMounted: targetIndex < 0 ? [] : [targetIndex],
    read: () => position.current,
    goTo,
    followScroll: () => void (followsScroll.current = true),
    onScroll,
  };
}
