// A running CSS animation or a blinking caret keeps the compositor busy, which is most of what a waiting window costs.
import { isTyping } from './typing.ts';

const STEP_MS = 125;
const FAST_PHASE_MS = 1500;
const SLOW_STEP_MS = 1000;
const CARET_IDLE_MS = 4000;

/** Spinners are paused in CSS, and stepped from here: quickly at first, then slowly. */
function stepSpinners(): void {
  let step = 0;
  let fastUntil = 0;
  let timer: number | undefined;
  function tick(): void {
    const spinners = document.getAnimations();
    step++;
    if (!isTyping()) for (const spinner of spinners) spinner.currentTime = step * STEP_MS;
    timer =
      spinners.length === 0
        ? undefined
        : window.setTimeout(tick, performance.now() < fastUntil ? STEP_MS : SLOW_STEP_MS);
  }
  document.addEventListener('animationstart', () => {
    if (timer !== undefined) return;
    fastUntil = performance.now() + FAST_PHASE_MS;
    timer = window.setTimeout(tick, STEP_MS);
  });
}

function stopIdleCaretBlink(): void {
  let timer: number | undefined;
  function resumeBlink({ target }: Event): void {
    if (!(target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement)) return;
    target.style.removeProperty('caret-animation');
    clearTimeout(timer);
    timer = window.setTimeout(() => target.style.setProperty('caret-animation', 'manual'), CARET_IDLE_MS);
  }
  for (const type of ['focusin', 'keydown', 'pointerdown']) document.addEventListener(type, resumeBlink);
}

export function limitIdleAnimation(): void {
  stepSpinners();
  stopIdleCaretBlink();
}
