import type { KeyboardEvent } from 'react';

/**
 * Takes over Home and End (⌘↑ and ⌘↓) for a virtual list. Chromium's own smooth scroll stops short, because the
 * list's height changes on the way as it measures rows.
 */
export function jumpToEdge(event: KeyboardEvent, toStart: () => void, toEnd: () => void): void {
  const { key, metaKey, shiftKey, defaultPrevented, target } = event;
  if (shiftKey || defaultPrevented || (target as Element).matches('input, textarea, select')) return;
  if (key === 'Home' || (metaKey && key === 'ArrowUp')) toStart();
  else if (key === 'End' || (metaKey && key === 'ArrowDown')) toEnd();
  else return;
  event.preventDefault();
  // The list may itself be in something that scrolls.
  event.currentTarget.scrollIntoView({ block: 'nearest' });
}
