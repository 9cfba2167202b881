import { FEED_PACE_MS } from '../../shared/limits.ts';
import { act } from '../state/api.ts';

/** The page's thread spends about one part in this many on a stream. */
const SHARE = 22;
const SMOOTHING = 0.3;
const WORTH_TELLING = 0.2;
/** The longest gap between two keys that counts as typing. */
const TYPING_MS = 200;

let costMs = FEED_PACE_MS.least / SHARE;
let toldMs: number = FEED_PACE_MS.least;

function note(spentMs: number): void {
  costMs += SMOOTHING * (Math.min(spentMs, FEED_PACE_MS.most / 8) - costMs);
  const paceMs = Math.min(FEED_PACE_MS.most, Math.max(FEED_PACE_MS.least, costMs * SHARE));
  if (Math.abs(paceMs - toldMs) > WORTH_TELLING * toldMs) act('setPace', (toldMs = paceMs));
}

/** Times the drawing of one batch, and tells main how often this computer can afford one. */
function timed(update: () => void): void {
  const started = performance.now();
  update();
  // React's own microtask has been queued first.
  queueMicrotask(() => {
    const rendering = performance.now() - started;
    requestAnimationFrame(() => {
      const frameStarted = performance.now();
      void scheduler.postTask(() => note(rendering + performance.now() - frameStarted), { priority: 'user-blocking' });
    });
  });
}

const held: (() => void)[] = [];
let typing: number | undefined;

function release(): void {
  if (held.length > 0) timed(() => held.splice(0).forEach((update) => update()));
}

document.addEventListener('input', () => {
  clearTimeout(typing);
  typing = window.setTimeout(() => {
    typing = undefined;
    release();
  }, TYPING_MS);
  if (held.length > 0) requestAnimationFrame(() => setTimeout(release));
});

/** While the person types, a batch waits until a key has been drawn, when the next key is furthest away. */
export function paced(update: () => void): void {
  held.push(update);
  if (typing === undefined) release();
}
