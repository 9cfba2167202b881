import { type AppWindow, expect, test } from '../support/app.ts';
import { holdCalls } from '../support/hold-calls.ts';
import { type Machine, writeFiles } from '../support/machine.ts';

const nameOf = (index: number) => `file-${String(index).padStart(2, '0')}.txt`;

/** Opens the review of `count` files, each of `length` lines, with a hunk at the first line and at every 40th after it. */
async function openReview(app: AppWindow, machine: Machine, repo: string, { count, length }) {
  const write = (first: string) => {
    const text = Array.from({ length }, (_, line) => `${line % 40 ? 'line' : first} ${line}\n`).join('');
    writeFiles(repo, Object.fromEntries(Array.from({ length: count }, (_, index) => [nameOf(index), text])));
  };
  write('old');
  for (const command of ['add .', 'commit -qm Files']) machine.git(repo, ...command.split(' '));
  write('new');
  await app.button('Changes').click();
  const pane = app.page.getByRole('complementary', { name: 'Changes' });
  await expect(pane).toContainText(`${count} files +`);
  const diffs = pane.getByRole('group', { name: 'Diffs' });
  await diffs.focus();
  return {
    pane,
    diffs,
    current: pane.locator('[aria-current]'),
    hunk: (number: number, file: number) => pane.getByRole('group', { name: `Hunk ${number} of ${nameOf(file)}` }),
    viewed: (file: number) => pane.getByRole('group', { name: nameOf(file), exact: true }).getByRole('checkbox'),
  };
}

test('a key starts from where the one before led, before the list has scrolled', async ({ app, machine, repo }) => {
  const { current, hunk } = await openReview(app, machine, repo, { count: 40, length: 60 });
  for (const next of [hunk(1, 0), hunk(2, 0), hunk(1, 1)]) {
    await app.page.keyboard.press('j');
    await expect(next).toBeFocused();
  }
  await expect(current).toContainText(nameOf(1));
  // Real keys fall within one frame only by chance.
  await app.page.evaluate(async () => {
    for (const key of 'kn') {
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      for (let turn = 0; turn < 20; turn++) await Promise.resolve();
    }
  });
  await app.page.keyboard.press('j');
  await expect(hunk(1, 1)).toBeFocused();
  await expect(current).toContainText(nameOf(1));
});

test('keys pressed while a diff loads all count, in their order', async ({ app, machine, repo }) => {
  const release = await holdCalls(app, 'fileDiff');
  const { pane, current, hunk, viewed } = await openReview(app, machine, repo, { count: 40, length: 60 });
  await app.page.keyboard.type(`jjjv${'n'.repeat(20)}jjj`);
  await release();
  await expect(hunk(1, 22)).toBeFocused();
  await expect(hunk(1, 22)).toBeInViewport();
  await expect(current).toContainText(nameOf(22));
  await expect(current).toBeInViewport();
  await expect(pane).toContainText('1 viewed');
  await app.page.keyboard.type('p'.repeat(21));
  await expect(viewed(1)).toBeChecked();
});

test('V marks the file of the focused hunk where nothing scrolls, and keys go on', async ({ app, machine, repo }) => {
  const { hunk, viewed } = await openReview(app, machine, repo, { count: 3, length: 1 });
  for (const next of [hunk(1, 0), hunk(1, 1)]) {
    await app.page.keyboard.press('j');
    await expect(next).toBeFocused();
  }
  await app.page.keyboard.press('v');
  await expect(viewed(1)).toBeChecked();
  await expect(viewed(0)).not.toBeChecked();
  await app.page.keyboard.press('j');
  await expect(hunk(1, 2)).toBeFocused();
});

test('keys go on from where the person has scrolled to', async ({ app, machine, repo }) => {
  const { page } = app;
  const { diffs, hunk, pane } = await openReview(app, machine, repo, { count: 12, length: 400 });
  await page.keyboard.press('j');
  await expect(hunk(1, 0)).toBeFocused();
  // The last file grows as its diff loads.
  await expect(async () => {
    await page.keyboard.press('End');
    await expect(hunk(10, 11)).toBeInViewport({ timeout: 1000 });
  }).toPass();
  await page.keyboard.press('p');
  await expect(hunk(1, 10)).toBeInViewport();

  await page.keyboard.type('jj');
  await expect(hunk(2, 10)).toBeFocused();
  await diffs.hover();
  // The list corrects its last jump while it measures rows, which can undo a wheel that follows at once.
  await expect(async () => {
    await page.mouse.wheel(0, -100_000);
    await expect(pane.getByRole('group', { name: nameOf(0), exact: true })).toBeInViewport({ timeout: 1000 });
    await page.keyboard.type('nj');
    await expect(hunk(1, 1)).toBeFocused({ timeout: 5000 });
  }).toPass({ timeout: 40_000 });
});

test('before any move, keys start at the first file, also when it is a new one', async ({ app, machine, repo }) => {
  const { pane, current } = await openReview(app, machine, repo, { count: 3, length: 1 });
  writeFiles(repo, { 'added.txt': 'new\n' });
  await app.page.evaluate(() => dispatchEvent(new Event('focus')));
  await expect(pane).toContainText('4 files +');
  await expect(current).toContainText('added.txt');
  await app.page.keyboard.press('v');
  await expect(pane.getByRole('group', { name: 'added.txt', exact: true }).getByRole('checkbox')).toBeChecked();
});
