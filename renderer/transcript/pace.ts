import { FEED_PACE_MS } from '../../shared/limits.ts';
import { fireAndForget } from '../state/api.ts';
import { isTyping, onTypingPause } from '../ui/typing.ts';

/** Batches come this many times further apart than one takes to draw, so streaming uses about 5% of the thread. */
const PACE_PER_DRAW_COST = 22;
const SMOOTHING = 0.3;
/** Main is told of a new pace only when it differs from the last by more than this share. */
const MIN_REPORTED_CHANGE = 0.2;
/** Unbroken typing still lets a batch through this often. */
const PACE_WHILE_TYPING_MS = 1500;

let costMs = FEED_PACE_MS.least / PACE_PER_DRAW_COST;
let reportedPaceMs: number = FEED_PACE_MS.least;

function recordDrawCost(spentMs: number): void {
  costMs += SMOOTHING * (Math.min(spentMs, FEED_PACE_MS.most / 8) - costMs);
  const paceMs = Math.min(FEED_PACE_MS.most, Math.max(FEED_PACE_MS.least, costMs * PACE_PER_DRAW_COST));
  if (Math.abs(paceMs - reportedPaceMs) <= MIN_REPORTED_CHANGE * reportedPaceMs) return;
  reportedPaceMs = paceMs;
  fireAndForget('setPace', paceMs);
}

/** Times the drawing of one batch, and tells main how often this computer can afford one. */
function runAndMeasure(update: () => void): void {
  const started = performance.now();
  update();
  // React renders in a microtask that `update` has just queued, so this one runs after the render.
  queueMicrotask(() => {
    const rendering = performance.now() - started;
    requestAnimationFrame(() => {
      const frameStarted = performance.now();
      void scheduler.postTask(() => recordDrawCost(rendering + performance.now() - frameStarted), {
        priority: 'user-blocking',
      });
    });
  });
}

const queued: (() => void)[] = [];
let flushedAt = 0;

function flush(): void {
  if (queued.length === 0) return;
  flushedAt = performance.now();
  runAndMeasure(() => queued.splice(0).forEach((update) => update()));
}

onTypingPause(flush);
document.addEventListener('input', () => {
  const isDue = queued.length > 0 && performance.now() - flushedAt > PACE_WHILE_TYPING_MS;
  if (isDue) requestAnimationFrame(() => setTimeout(flush));
});

/** Runs `update` at once. While the person types, it waits for a pause, or runs just after a keystroke is drawn. */
export function applyBetweenKeystrokes(update: () => void): void {
  queued.push(update);
  if (!isTyping()) flush();
}
