import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type AppWindow, test as base, expect } from '../support/app.ts';
import { contentsOf, writeFiles } from '../support/machine.ts';
import { bash, say } from '../support/model.ts';
import { launchInWorktree } from '../support/worktree-session.ts';

const EDIT_MOVE_AND_ADD =
  "sed -i 's/tea 2/tea 4/' prices.txt && mv claude.txt moved.txt && printf '\\0\\377' > logo.bin";

/** Here `app` has Claude Code in a worktree, where its first turn has written claude.txt. */
const test = base.extend<{ worktree: string }>({
  repo: ({ machine }, use) =>
    use(machine.repo('shop', { 'prices.txt': 'tea 2\r\ncake 3\r\n', '.gitignore': '.env\n' })),
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming a fixture is what sets it up
  async app({ repo, model, start }, use) {
    const app = await start();
    await launchInWorktree(app, 'claude');
    model.replies([bash('echo claude > claude.txt')], [say('Written.')]);
    await app.send('A task for claude');
    await app.button('Allow once').click();
    await expect(app.button('1 file changed')).toBeVisible();
    await expect(app.state).toHaveText('Idle');
    await use(app);
  },
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming a fixture is what sets it up
  worktree: ({ machine, repo, app }, use) => use(machine.worktree(repo, 'by-claude')),
});

/** Runs a turn that changes three files, and opens its changes. */
async function changeThreeFiles(app: AppWindow, model) {
  model.replies([bash(EDIT_MOVE_AND_ADD)]);
  await app.send('Raise the price of tea');
  await app.button('Allow once').click();
  await app.button('3 files changed').click();
  await expect(app.state).toHaveText('Idle');
}

test("a comment on the diff reaches the agent, and its turn's changes are shown", async ({ app, model }) => {
  const pane = app.page.getByRole('complementary', { name: 'Changes' });
  await app.page.keyboard.press('ControlOrMeta+1');
  await app.command('A task for claude');
  await app.page.keyboard.press('ControlOrMeta+g');
  await app.button('Comment on line 1').click();
  await app.page.keyboard.type('Raise the price of tea instead');
  model.replies([bash(EDIT_MOVE_AND_ADD)]);
  await app.button('Send 1 comment').click();
  await app.button('Allow once').click();
  await app.button('3 files changed').click();
  expect(model.wasTold('claude.txt:1\\n> claude\\nRaise the price of tea instead')).toBe(true);
  await expect(pane).toContainText(/A binary file/);
  await expect(pane).toContainText('claude.txt → moved.txt');
  await pane
    .getByRole('group', { name: 'Changed files' })
    .getByRole('button', { name: /prices.txt/ })
    .click();
  await expect(pane.locator('.marked')).toHaveText(['2', '4']);
  const widths = await pane.locator('.diff-row').evaluateAll((rows) => rows.map((row) => row.clientWidth));
  expect(new Set(widths).size, 'every line fills its row').toBe(1);
});

test('a turn is undone and redone byte for byte', async ({ app, model, worktree }) => {
  const beforeTurn = contentsOf(worktree);
  await changeThreeFiles(app, model);
  const afterTurn = contentsOf(worktree);
  expect(afterTurn).not.toEqual(beforeTurn);

  const dialog = app.page.getByRole('dialog');
  for (const [button, expected] of [
    ['Undo…', beforeTurn],
    ['Redo…', afterTurn],
  ]) {
    await app.button(button).click();
    await expect(dialog).toContainText(/prices.txt.*Not covered: ignored files/);
    await app.button('Restore 3 files').click();
    await expect(dialog).toBeHidden();
    expect(contentsOf(worktree)).toEqual(expected);
  }
  await app.send('Thanks');
  await expect.poll(() => model.wasTold('the user restored the working tree')).toBe(true);
  await expect(app.state).toHaveText('Idle');
});

test('a commit of some of the files is merged', async ({ app, machine, model, repo }) => {
  const { page } = app;
  await changeThreeFiles(app, model);
  await app.button('Commit…').click();
  await page.getByRole('checkbox', { name: /logo.bin/ }).uncheck();
  await page.getByRole('textbox', { name: 'Summary of the commit' }).fill('Raise the price of tea');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByText(/^Committed/)).toBeVisible();
  await app.command('Merge');
  await expect(page.getByRole('dialog')).toContainText('1 file has uncommitted changes');
  await app.button('Merge').click();
  await expect(page.getByText('Merged 1 commit into main.')).toBeVisible();
  expect(machine.git(repo, 'log', '-1', '--format=%s')).toBe('Raise the price of tea\n');
  expect(readFileSync(join(repo, 'prices.txt'), 'utf8')).toBe('tea 4\r\ncake 3\r\n');
});

test('search finds the session after a restart', async ({ app, model, start }) => {
  model.replies([say('Tea is 四ユーロ (4 €) now.')]);
  await app.send('What does tea cost?');
  await expect(app.transcript).toContainText('(4 €) now.');
  await expect(app.state).toHaveText('Idle');
  await app.page.keyboard.press('ControlOrMeta+1');
  await app.electronApp.close();

  const { page, transcript } = await start();
  await page.keyboard.press('ControlOrMeta+Shift+f');
  await page.keyboard.insertText('ユーロ (4');
  await expect(page.getByRole('option', { name: /Tea is/ })).toContainText('A task for claude');
  await page.keyboard.press('Enter');
  await expect(transcript.getByText('Tea is 四ユーロ')).toBeInViewport();
});

test('removing the worktree lists what would be lost', async ({ app, machine, repo, start, worktree }) => {
  await app.electronApp.close();
  machine.git(worktree, 'add', 'claude.txt');
  machine.git(worktree, 'commit', '-qm', 'Keep this');
  machine.git(repo, 'merge', '-q', 'by-claude');
  writeFiles(worktree, { 'logo.bin': '\0' });

  const { page, button } = await start();
  await button('by-claude').click();
  await button('Remove by-claude').click();
  await expect(page.getByRole('group', { name: /^Uncommitted work/ })).toHaveText('logo.bin');
  await button('Discard and remove').click();
  await expect(button('by-claude')).toBeHidden();
  expect(existsSync(worktree)).toBe(false);
});
