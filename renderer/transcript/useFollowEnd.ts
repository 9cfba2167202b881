import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const NEAR_END_PX = 24;
const SETTLING_MS = 200;
const GESTURE_MS = 600;

/**
 * Keeps a scrolling element at its end as it grows, until the person scrolls up or unfolds something.
 * `listKey` changes when the list inside is replaced. Scrolling down follows again only if it `holdsEnd`.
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
      setFollowing((pinned.current = on));
      if (on) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    [scroller],
  );

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const nearEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
    let last = { top: element.scrollTop, height: element.scrollHeight };
    let [resizedAt, gestureUntil] = [0, 0];
    const noteMovement = (): void => {
      const now = { top: element.scrollTop, height: element.scrollHeight };
      if (now.height !== last.height) resizedAt = performance.now();
      // The list moves itself as it measures rows, so while it does, only a movement that follows input counts.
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
    const observers = [new ResizeObserver(onResize), new MutationObserver(onResize)] as const;
    observers[0].observe(element);
    observers[1].observe(element.firstElementChild?.firstElementChild ?? element, { attributeFilter: ['style'] });

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener('scroll', noteMovement, options);
    const extendGesture = (): void => void (gestureUntil = performance.now() + GESTURE_MS);
    element.addEventListener('keydown', extendGesture, options);
    element.addEventListener('touchmove', extendGesture, options);
    element.addEventListener('mousedown', () => (gestureUntil = Infinity), options);
    window.addEventListener('mouseup', () => gestureUntil === Infinity && extendGesture(), options);
    element.addEventListener('wheel', (event) => event.deltaY < 0 && element.scrollTop > 0 && pin(false), options);
    element.addEventListener(
      'click',
      (event) => (event.target as Element).closest('[aria-expanded="false"]') && pin(false),
      options,
    );
    return () => {
      for (const observer of observers) observer.disconnect();
      listening.abort();
    };
  }, [scroller, pin, listKey, includesLastItem]);

  return { following, pin };
}
