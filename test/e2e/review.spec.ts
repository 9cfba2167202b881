import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { writeFiles } from '../support/machine.ts';

const numbered = (changes: Record<number, string> = {}) =>
  Array.from({ length: 60 }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

test('one hunk is reverted and another committed, and the agent is told', async ({ machine, model, start }) => {
  const repo = machine.repo('shop', { 'prices.txt': numbered() });
  const app = await start();
  await app.launch('shop');
  writeFiles(repo, { 'prices.txt': numbered({ 5: 'keep', 30: 'drop', 55: 'later' }) });
  await app.button('Changes').click();
  const hunk = (number: number) => app.page.getByRole('group', { name: `Hunk ${number} of prices.txt` });
  await hunk(2).getByRole('button', { name: 'Revert hunk' }).click();
  await expect(hunk(3)).toBeHidden();
  await expect(app.button('Undo revert…')).toBeVisible();
  expect(readFileSync(join(repo, 'prices.txt'), 'utf8')).toBe(numbered({ 5: 'keep', 55: 'later' }));

  await app.page.getByLabel('Changes to show').selectOption('Uncommitted');
  await hunk(1).getByRole('button', { name: 'Commit hunk…' }).click();
  await app.page.getByRole('textbox', { name: 'Summary of the commit' }).fill('Keep this');
  await app.button('Commit 1 hunk').click();
  await expect(hunk(2)).toBeHidden();
  expect(machine.git(repo, 'show', 'HEAD:prices.txt')).toBe(numbered({ 5: 'keep' }));

  await app.button('51 unchanged lines').click();
  await expect(app.button('31 unchanged lines')).toBeVisible();
  await app.send('Go on');
  await expect.poll(() => model.wasTold('reverted one hunk of')).toBe(true);
});

test('keys move through many files, and a viewed mark clears when its file changes', async ({ app, machine, repo }) => {
  const { page } = app;
  const names = Array.from({ length: 40 }, (_, index) => `src/file-${String(index).padStart(2, '0')}.txt`);
  writeFiles(repo, Object.fromEntries(names.map((name) => [name, numbered()])));
  for (const command of ['add .', 'commit -qm Files']) machine.git(repo, ...command.split(' '));
  writeFiles(repo, Object.fromEntries(names.map((name) => [name, numbered({ 5: 'one', 50: 'two' })])));
  await app.button('Changes').click();
  const pane = page.getByRole('complementary', { name: 'Changes' });
  await expect(pane).toContainText('40 files +80 −80');
  await page.getByRole('group', { name: 'Diffs' }).focus();
  for (const [key, name] of [
    ['j', 'Hunk 1 of src/file-00.txt'],
    ['j', 'Hunk 2 of src/file-00.txt'],
    ['j', 'Hunk 1 of src/file-01.txt'],
    ['k', 'Hunk 2 of src/file-00.txt'],
  ]) {
    await page.keyboard.press(key);
    await expect(page.getByRole('group', { name })).toBeFocused();
  }
  await page.keyboard.press('n');
  await expect(pane.locator('[aria-current]')).toContainText('file-01');
  await page.keyboard.press('v');
  await expect(page.getByRole('group', { name: 'Hunk 1 of src/file-01.txt' })).toBeHidden();

  await page.reload();
  await expect(pane).toContainText('1 viewed');
  writeFiles(repo, { [names[1]]: 'rewritten\n' });
  await page.getByLabel('Changes to show').selectOption('Branch against base');
  await expect(pane).not.toContainText('viewed', { ignoreCase: false });
});
