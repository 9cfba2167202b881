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

test('during typing, updates wait in order for a pause, or follow a key every second and a half', async () => {
  const ui = await openWindow();
  const applied = [];
  async function type(keys: number) {
    for (let key = 0; key < keys; key++) {
      pressKey();
      await vi.advanceTimersByTimeAsync(100);
    }
  }
  ui.applyBetweenKeystrokes(() => applied.push(0));
  await type(1);
  ui.applyBetweenKeystrokes(() => applied.push(1));
  ui.applyBetweenKeystrokes(() => applied.push(2));
  await type(15);
  pressKey();
  expect(applied).toEqual([0]);
  await vi.advanceTimersByTimeAsync(20);
  expect(applied).toEqual([0, 1, 2]);

  ui.applyBetweenKeystrokes(() => applied.push(3));
  await type(1);
  expect(applied).toEqual([0, 1, 2]);
  await vi.advanceTimersByTimeAsync(100);
  expect(applied).toEqual([0, 1, 2, 3]);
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
