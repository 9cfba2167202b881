import { type RefObject, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { forgetBefore } from './items.ts';
import { useFollowEnd } from './useFollowEnd.ts';

/** The list holds at most twice this many items. A whole history could be taller than Chromium lets an element be. */
const STEP = 1000;

const startAround = (seq: number): number => Math.max(0, Math.floor(seq / STEP - 0.5) * STEP);
const latestStart = (count: number): number => Math.max(0, Math.ceil(count / STEP - 2) * STEP);

export interface ItemRange {
  first: number;
  end: number;
  following: boolean;
  pin: (on: boolean) => void;
  /** Scrolls an item to the top, and moves the range if the item lies outside it. */
  scrollToItem: (seq: number) => void;
  showEarlier: () => void;
  showLater: () => void;
}

/** Which of a transcript's items the list holds: the latest ones, until the person goes elsewhere. */
export function useItemRange(
  count: number,
  scroller: RefObject<HTMLElement | null>,
  list: RefObject<VirtualizerHandle | null>,
): ItemRange {
  const [{ first, anchor }, setRange] = useState<{ first: number; anchor?: 'start' | 'end' }>({ first: 0 });
  const end = Math.min(count, first + 2 * STEP);
  const { following, pin } = useFollowEnd(scroller, first, end === count);
  if (following && first !== latestStart(count)) setRange({ first: latestStart(count) });

  const shown = useRef({ first, end });
  useLayoutEffect(() => {
    shown.current = { first, end };
  }, [first, end]);
  useEffect(() => forgetBefore(first), [first]);
  // After Show earlier or Show later, keep the row that was at the list's edge where it was on the screen.
  useLayoutEffect(() => {
    if (anchor) list.current?.scrollToIndex(STEP, { align: anchor });
  }, [first, anchor, list]);

  const scrollToItem = useCallback(
    (seq: number) => {
      const { first: from, end: to } = shown.current;
      if (seq < from || seq >= to) setRange({ first: startAround(seq) });
      else list.current?.scrollTo(list.current.getItemOffset(seq - from));
    },
    [list],
  );
  const step = (by: number, edge: 'start' | 'end') => (): void => {
    pin(false);
    setRange({ first: first + by, anchor: edge });
  };
  return { first, end, following, pin, scrollToItem, showEarlier: step(-STEP, 'start'), showLater: step(STEP, 'end') };
}
