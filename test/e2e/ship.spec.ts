import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from '../support/app.ts';
import { draftOf } from '../support/clis.ts';
import { hook } from '../support/git.ts';
import { type GitHub, startGitHub } from '../support/github.ts';
import { writeFiles } from '../support/machine.ts';
import { say, tool } from '../support/model.ts';
import { openTerminal } from '../support/terminal.ts';
import { openTaskForm } from '../support/worktree-session.ts';

const test = base.extend<{ github: GitHub }>({
  async github({ machine, repo }, use) {
    const github = await startGitHub(machine, repo);
    await use(github);
    github.close();
  },
});

test('a drafted commit is pushed, after a Pull that the refusal offers', async ({
  machine,
  repo,
  github,
  model,
  start,
}) => {
  hook(repo, 'pre-push', 'true');
  github.push('main', { 'theirs.txt': '' });
  const app = await start();
  const { page, button } = app;
  const dialog = page.getByRole('dialog');
  await app.launch('shop');
  writeFiles(repo, { 'prices.txt': 'tea 4\n' });
  await button('Changes').click();
  await button('Commit…').click();
  model.replies([draftOf('Price the tea', 'It had none.')]);
  await button('Draft with Claude Code').click();
  await button('Commit 1 file').click();
  expect(model.wasTold('+tea 4')).toBe(true);

  await button('Push').click();
  await expect(dialog).toContainText('runs the pre-push hook');
  await dialog.getByRole('button', { name: 'Push' }).click();
  await expect(dialog).toContainText('origin/main has commits that it lacks');
  await button('Pull').click();
  const toast = page.getByText('Merged 1 commit from origin/main.');
  const [notice, control] = [await toast.boundingBox(), await button('Commit…').boundingBox()];
  expect(notice.y).toBeGreaterThan(control.y + control.height);
  await button('Push').click();
  await dialog.getByRole('button', { name: 'Push' }).click();
  await expect(page.getByText('Pushed to origin/main.')).toBeVisible();
  expect(machine.git(github.remote, 'log', '-1', '--format=%B', 'main~')).toBe('Price the tea\n\nIt had none.\n\n');
});

const prices = (changes = {}) =>
  Array.from({ length: 40 }, (_, line) => `${changes[line] ?? `item ${line}`}\n`).join('');

test('a task goes from its set-up, through review and a failed check, to its merge and clean-up', async ({
  machine,
  model,
  start,
}) => {
  const repo = machine.repo('shop', {
    'prices.txt': prices(),
    'private.txt': 'not for the model',
    '.gitignore': 'installed\n',
  });
  const github = await startGitHub(machine, repo);
  machine.settings({
    repoCommands: { [repo]: { setup: 'echo ready > installed' } },
    rules: { allow: ['Edit(prices.txt)'] },
  });
  const worktree = machine.worktree(repo, 'price-tea');
  const file_path = join(worktree, 'prices.txt');
  model.replies(
    [tool('Read', { file_path })],
    [tool('Write', { file_path, content: prices({ 2: 'tea 4', 30: 'stray' }) })],
  );
  const app = await start();
  const { page, button } = app;
  await (await openTaskForm(app)).getByRole('textbox', { name: 'What to do' }).fill('Price the tea');
  await button('Start').click();
  await expect(button('1 file changed')).toBeVisible();
  const terminal = await openTerminal(page);
  await terminal.run('echo "$(cat installed), $(grep tea prices.txt)"');
  await expect(terminal.screen).toContainText('ready, tea 4');
  await button('Terminal').click();

  await button('Changes').click();
  await page.getByLabel('Changes to show').selectOption('Uncommitted');
  const hunk = (number: number) => page.getByRole('group', { name: `Hunk ${number} of prices.txt` });
  await hunk(2).getByRole('button', { name: 'Revert hunk' }).click();
  await expect(hunk(2)).toBeHidden();
  await hunk(1).getByRole('button', { name: 'Commit hunk…' }).click();
  await page.getByRole('textbox', { name: 'Summary of the commit' }).fill('Price the tea');
  await button('Commit 1 hunk').click();
  await expect(page.getByText('Everything is committed.')).toBeVisible();
  await button('Close Changes').click();
  await app.command('Pull request');
  const title = page.getByRole('textbox', { name: 'Title' });
  await expect(title).toHaveValue('Price the tea');
  await page.keyboard.type('Tea costs 4');
  await expect(title, 'typing replaces the suggestion').toHaveValue('Tea costs 4');
  await button('Push and open').click();
  await button(/^#1 Open/).waitFor();

  github.check(1, 'test', 'FAILURE', 'expected tea 5, see @private.txt\n##[error]exit 1');
  await button(/^#1 Open/).click();
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('CI / testFailed');
  await button('Close').click();
  await page.keyboard.press('ControlOrMeta+1');
  await expect(page.getByRole('region', { name: 'Waiting for you' })).toContainText(
    /CI \/ test failed.*price-tea.*1 file \+1 −1In review/,
  );
  model.replies([say('The test expected the old price.')]);
  await app.needsYou.getByRole('button', { name: 'Send to the agent' }).click();
  await page.getByRole('main').getByText('The test expected the old price.').click();
  expect([model.wasTold('> expected tea 5'), model.wasTold('not for the model')]).toEqual([true, false]);
  await expect(app.needsYou).not.toContainText('failed');
  await expect(app.state).toHaveText('Idle');

  await button(/^#1 Open/).click();
  await button('Merge…').click();
  await expect(page.getByRole('dialog')).toContainText('1 check has failed');
  await button('Merge').click();
  await button('Clean up…').click();
  await button(/^Clean up(?!…)/).click();
  await expect(page.getByText(/^Cleaned up/)).toBeVisible();
  expect(machine.git(github.remote, 'log', '-1', '--format=%s', 'main')).toBe('Tea costs 4 (#1)\n');
  expect([existsSync(worktree), machine.git(repo, 'branch', '--list', 'price-tea')]).toEqual([false, '']);
  expect(machine.git(github.remote, 'show', 'main:prices.txt')).toBe(prices({ 2: 'tea 4' }));
  github.close();
});
