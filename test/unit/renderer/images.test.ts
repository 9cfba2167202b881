import { expect, test } from 'vitest';
import { MAX_IMAGE_BYTES, MOST_IMAGES } from '../../../shared/limits.ts';
import { openWindow, session } from './window.ts';

const file = (name: string, more = {}) => ({
  name,
  type: 'image/png',
  size: 10,
  bytes: async () => ({ toBase64: () => name }),
  ...more,
});
const files = (count: number) => Array.from({ length: count }, (_, index) => file(`image ${index}`));

test('each file that cannot be attached is named, and the others are attached', async () => {
  const ui = await openWindow();
  const given = [file('scan', { type: 'image/tiff' }), file('huge', { size: MAX_IMAGE_BYTES + 1 }), file('good')];
  await ui.attachImages(session('a'), given);
  expect(ui.useImages.getState()).toEqual({ a: [{ mimeType: 'image/png', data: 'good' }] });
  expect(ui.problems()).toEqual(['scan is not a PNG, JPEG, GIF or WebP image.', 'huge is over 5 MiB.']);
});

test('an agent that takes no images gets none', async () => {
  const ui = await openWindow({ agents: [{ id: 'claude', name: 'Plain', takesImages: false }] });
  await ui.attachImages(session('a'), files(1));
  expect(ui.useImages.getState()).toEqual({});
  expect(ui.problems()).toEqual(['Plain does not take images.']);
});

test('a message holds a limited number of images', async () => {
  const ui = await openWindow();
  await ui.attachImages(session('a'), files(MOST_IMAGES + 1));
  expect(ui.useImages.getState().a).toHaveLength(MOST_IMAGES);
  expect(ui.problems()).toEqual([`A message holds at most ${MOST_IMAGES} images.`]);
});

test('the limit holds when two pastes are read at the same time', async () => {
  const ui = await openWindow();
  await ui.attachImages(session('a'), files(MOST_IMAGES - 1));
  await Promise.all([ui.attachImages(session('a'), files(1)), ui.attachImages(session('a'), files(1))]);
  expect(ui.useImages.getState().a).toHaveLength(MOST_IMAGES);
});
