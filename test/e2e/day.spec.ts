import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { CLIS } from '../support/clis.ts';
import { contentsOf } from '../support/machine.ts';
import { bash, say, sayInTwo } from '../support/model.ts';

test("a day's work with three agents in three worktrees", async ({ machine, model, start }) => {
  test.setTimeout(180_000);
  const agents = [CLIS.claude, CLIS.codex, CLIS.copilot];
  for (const cli of agents.slice(1)) cli.install(machine, model.url);
  const repo = machine.repo('shop', { 'prices.txt': 'tea 2\r\ncake 3\r\n', '.gitignore': '.env\n' });
  const app = await start();
  const { page } = app;
  const { keyboard } = page;

  for (const cli of agents) {
    await app.button('Options for shop').click();
    await page.getByRole('menuitem', { name: 'In a new worktree…' }).click();
    await page.getByLabel('New branch').fill(`by ${cli.id}`);
    await page.getByRole('combobox', { name: 'Agent' }).selectOption(cli.id);
    await app.button('Create and launch').click();
    await expect(page.getByRole('main')).toContainText(`by-${cli.id}`);
    await expect(app.state).toHaveText('Idle');
    model.replies([cli.shell(`echo ${cli.id} > ${cli.id}.txt`)]);
    await app.send(`A task for ${cli.id}`);
    await app.approval.waitFor();
    await keyboard.press('Escape');
  }

  await test.step('Needs you is cleared by keyboard', async () => {
    const finish = Promise.withResolvers();
    model.replies(...agents.map(() => [sayInTwo('Written. ', finish.promise, 'Done.')]));
    await keyboard.press('Control+1');
    await expect(page.getByRole('region', { name: 'Running' })).toContainText(/(Waiting for you.*echo \w+ >.*){3}/);
    for (const { id } of agents) {
      await keyboard.press('Control+j');
      await expect(app.approval).toContainText(`${id}.txt`);
      await app.armed();
      await keyboard.press('Control+Enter');
      await expect(app.needsYou).not.toContainText(`${id}.txt`);
    }
    await keyboard.press('Control+1');
    finish.resolve(null);
    for (const left of [3, 2, 1]) {
      await expect(app.needsYou.getByRole('button', { name: /^Finished/ })).toHaveCount(left);
      await keyboard.press('Control+j');
    }
    await expect(app.needsYou).toContainText('Nothing is waiting');
    for (const { id } of agents)
      expect(Object.keys(contentsOf(machine.worktree(repo, `by-${id}`))).filter((name) => /^c/.test(name))).toEqual([
        `${id}.txt`,
      ]);
  });

  const folder = machine.worktree(repo, 'by-claude');
  const pane = page.getByRole('complementary', { name: 'Changes' });
  const beforeTurn = contentsOf(folder);
  await test.step('a comment on the diff reaches the agent', async () => {
    await app.command('A task for claude');
    await keyboard.press('Control+g');
    await app.button('Comment on line 1').click();
    await keyboard.type('Raise the price of tea instead');
    model.replies(
      [bash("sed -i 's/tea 2/tea 4/' prices.txt && mv claude.txt moved.txt && printf '\\0\\377' > logo.bin")],
      [say('Tea is 四ユーロ (4 €) now.')],
    );
    await app.button('Send 1 comment').click();
    await app.button('Allow once').click();
    await app.button('3 files changed').click();
    expect(model.wasTold('claude.txt:1\\n> claude\\nRaise the price of tea instead')).toBe(true);
    await expect(pane).toContainText(/A binary file/);
    await expect(pane).toContainText('claude.txt → moved.txt');
    await pane.getByRole('button', { name: /prices.txt/ }).click();
    await expect(pane.locator('.marked')).toHaveText(['2', '4']);
    const widths = await pane.locator('.diff-row').evaluateAll((rows) => rows.map((row) => row.clientWidth));
    expect(new Set(widths).size, 'every line fills its row').toBe(1);
  });

  await test.step('the turn is undone and redone byte for byte', async () => {
    const afterTurn = contentsOf(folder);
    for (const [button, expected] of [
      ['Undo…', beforeTurn],
      ['Redo…', afterTurn],
    ]) {
      await app.button(button).click();
      await expect(page.getByRole('dialog')).toContainText(/prices.txt.*Not covered: ignored files/);
      await app.button('Restore 3 files').click();
      await expect(page.getByRole('dialog')).toBeHidden();
      expect(contentsOf(folder)).toEqual(expected);
    }
    expect(afterTurn).not.toEqual(beforeTurn);
    await app.send('Thanks');
    await expect.poll(() => model.wasTold('the user restored the working tree')).toBe(true);
    await expect(app.state).toHaveText('Idle');
  });

  await test.step('a commit is merged', async () => {
    await app.button('Commit…').click();
    await page.getByRole('checkbox', { name: /logo.bin/ }).uncheck();
    await page.getByRole('textbox', { name: 'Summary of the commit' }).fill('Raise the price of tea');
    await keyboard.press('Control+Enter');
    await expect(page.getByText(/^Committed/)).toBeVisible();
    await app.command('Merge');
    await expect(page.getByRole('dialog')).toContainText('1 file has uncommitted changes');
    await app.button('Merge').click();
    await expect(page.getByText('Merged 1 commit into main.')).toBeVisible();
    expect([machine.git(repo, 'log', '-1', '--format=%s'), readFileSync(join(repo, 'prices.txt'), 'utf8')]).toEqual([
      'Raise the price of tea\n',
      'tea 4\r\ncake 3\r\n',
    ]);
  });

  await keyboard.press('Control+1');
  await app.electronApp.close();
  const next = await start();
  await test.step('search finds the session after a restart', async () => {
    await next.page.keyboard.press('Control+Shift+f');
    await next.page.keyboard.insertText('ユーロ (4');
    await expect(next.page.getByRole('option', { name: /Tea is/ })).toContainText('A task for claude');
    await next.page.keyboard.press('Enter');
    await expect(next.transcript.getByText('Tea is 四ユーロ')).toBeInViewport();
  });

  await test.step('removing the worktree lists what would be lost', async () => {
    await next.button('by-claude').click();
    await next.button('Remove by-claude').click();
    await expect(next.page.getByRole('group', { name: /^Uncommitted work/ })).toHaveText('logo.bin');
    await next.button('Discard and remove').click();
    await expect(next.button('by-claude')).toBeHidden();
    expect(existsSync(folder)).toBe(false);
  });
});
