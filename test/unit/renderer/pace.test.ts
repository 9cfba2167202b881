import { expect, test, vi } from 'vitest';
import { FEED_PACE_MS } from '../../../shared/limits.ts';
import { openWindow } from './window.ts';

const pressKey = () => document.dispatchEvent(new Event('input'));

async function draw(ui, batches: number, costMs: number) {
  for (let count = 0; count < batches; count++) {
    ui.applyBetweenKeystrokes(() => vi.advanceTimersByTime(costMs));
    await vi.advanceTimersByTimeAsync(100);
  }
}

test('an update runs at once when nobody types', async () => {
  const ui = await openWindow();
  const update = vi.fn();
  ui.applyBetweenKeystrokes(update);
  expect(update).toHaveBeenCalledOnce();
});

test('during typing, updates wait in order until the next key has been drawn, or typing stops', async () => {
  const ui = await openWindow();
  const applied = [];
  pressKey();
  ui.applyBetweenKeystrokes(() => applied.push(1));
  ui.applyBetweenKeystrokes(() => applied.push(2));
  await vi.advanceTimersByTimeAsync(100);
  pressKey();
  expect(applied).toEqual([]);
  await vi.advanceTimersByTimeAsync(20);
  expect(applied).toEqual([1, 2]);

  ui.applyBetweenKeystrokes(() => applied.push(3));
  expect(applied).toEqual([1, 2]);
  await vi.advanceTimersByTimeAsync(200);
  expect(applied).toEqual([1, 2, 3]);
});

test('main is asked for fewer batches while drawing is slow, and hears only of real changes', async () => {
  const ui = await openWindow();
  await draw(ui, 10, 1);
  expect(ui.main.inputsOf('setPace')).toEqual([]);
  await draw(ui, 10, 500);
  expect(ui.main.inputsOf('setPace').at(-1)).toBeGreaterThan(0.8 * FEED_PACE_MS.most);
  await draw(ui, 30, 1);
  expect(ui.main.inputsOf('setPace').at(-1)).toBeLessThan(1.25 * FEED_PACE_MS.least);
  expect(ui.main.inputsOf('setPace').length).toBeLessThan(12);
});
