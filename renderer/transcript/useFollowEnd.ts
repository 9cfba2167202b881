import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const NEAR_END_PX = 24;

/** Keeps a scrolling element at its end as it grows, until the person scrolls up or unfolds something. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>): {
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
    const noteMovement = (): void => {
      const now = { top: element.scrollTop, height: element.scrollHeight };
      // The list itself moves up when rows above turn out shorter than it had guessed.
      const movedUp = now.top < last.top - Math.max(0, last.height - now.height) - 1;
      if (movedUp && !nearEnd()) pin(false);
      else if (now.top > last.top && nearEnd() && !pinned.current) pin(true);
      last = now;
    };
    const observer = new ResizeObserver(() => {
      noteMovement();
      if (pinned.current || element.scrollHeight <= element.clientHeight) pin(true);
      last = { top: element.scrollTop, height: element.scrollHeight };
    });
    for (const observed of [element, ...element.children]) observer.observe(observed);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener('scroll', noteMovement, options);
    element.addEventListener('wheel', (event) => event.deltaY < 0 && element.scrollTop > 0 && pin(false), options);
    element.addEventListener(
      'click',
      (event) => (event.target as Element).closest('[aria-expanded="false"]') && pin(false),
      options,
    );
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller, pin]);

  return { following, pin };
}
