import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const NEAR_END_PX = 24;
const SETTLING_MS = 200;
const GESTURE_MS = 600;

/**
 * Keeps a scrolling element at its end as it grows, until the person scrolls up or unfolds something.
 * `listKey` changes when the list inside is replaced. Scrolling to the bottom resumes following, but only when the
 * list includes the transcript's last item.
 */
export function useFollowEnd(
  scroller: RefObject<HTMLElement | null>,
  listKey: number,
  includesLastItem: boolean,
): {
  following: boolean;
  pin: (on: boolean) => void;
} {
  const [following, setFollowing] = useState(true);
  const pinned = useRef(true);
  const pin = useCallback(
    (on: boolean) => {
      pinned.current = on;
      setFollowing(on);
      if (on) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    [scroller],
  );

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const nearEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
    let last = { top: element.scrollTop, height: element.scrollHeight };
    let resizedAt = 0;
    let gestureUntil = 0;
    const noteMovement = (): void => {
      const now = { top: element.scrollTop, height: element.scrollHeight };
      if (now.height !== last.height) resizedAt = performance.now();
      // The list scrolls by itself while it measures rows. Just after a resize, only a scroll after input is the person's.
      const byPerson = performance.now() < gestureUntil || performance.now() - resizedAt > SETTLING_MS;
      const movedUp = now.top < last.top - Math.max(0, last.height - now.height) - 1;
      if (byPerson && movedUp && !nearEnd()) pin(false);
      else if (now.top > last.top && nearEnd() && includesLastItem && !pinned.current) pin(true);
      last = now;
    };
    const onResize = (): void => {
      resizedAt = performance.now();
      noteMovement();
      if (pinned.current || (includesLastItem && element.scrollHeight <= element.clientHeight)) pin(true);
      last = { top: element.scrollTop, height: element.scrollHeight };
    };
    // The list sets its own height as it measures rows. Following that at once saves drawing a frame that lags behind.
    const resizes = new ResizeObserver(onResize);
    const restyles = new MutationObserver(onResize);
    resizes.observe(element);
    restyles.observe(element.firstElementChild?.firstElementChild ?? element, { attributeFilter: ['style'] });

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener('scroll', noteMovement, options);
    const holdGesture = (): void => {
      gestureUntil = Infinity;
    };
    const extendGesture = (): void => {
      gestureUntil = performance.now() + GESTURE_MS;
    };
    element.addEventListener('keydown', extendGesture, options);
    element.addEventListener('touchmove', extendGesture, options);
    element.addEventListener('mousedown', holdGesture, options);
    window.addEventListener(
      'mouseup',
      () => {
        if (gestureUntil === Infinity) extendGesture();
      },
      options,
    );
    element.addEventListener(
      'wheel',
      (event) => {
        if (event.deltaY < 0 && element.scrollTop > 0) pin(false);
      },
      options,
    );
    element.addEventListener(
      'click',
      (event) => {
        if ((event.target as Element).closest('[aria-expanded="false"]')) pin(false);
      },
      options,
    );
    return () => {
      resizes.disconnect();
      restyles.disconnect();
      listening.abort();
    };
  }, [scroller, pin, listKey, includesLastItem]);

  return { following, pin };
}
