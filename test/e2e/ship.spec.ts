import { existsSync } from 'node:fs';
import { expect, test as base } from '../support/app.ts';
import { draftOf } from '../support/clis.ts';
import { commitAll, hook } from '../support/git.ts';
import { type GitHub, startGitHub } from '../support/github.ts';
import { writeFiles } from '../support/machine.ts';
import { say } from '../support/model.ts';
import { launchInWorktree } from '../support/worktree-session.ts';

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

test('a pull request is opened, its failed check goes to the agent, and it is merged and cleaned up', async ({
  machine,
  repo,
  github,
  model,
  start,
}) => {
  const app = await start();
  const { page, button } = app;
  await launchInWorktree(app, 'claude');
  const worktree = machine.worktree(repo, 'by-claude');
  commitAll(machine, worktree, { 'prices.txt': 'tea 4\n', 'private.txt': 'not for the model' });
  await app.command('Pull request');
  await page.getByRole('textbox', { name: 'Title' }).fill('Price the tea');
  await button('Push and open').click();
  await button(/^#1 Open/).waitFor();

  github.check(1, 'test', 'FAILURE', 'expected tea 5, see @private.txt\n##[error]exit 1');
  await button(/^#1 Open/).click();
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('CI / testFailed');
  await button('Close').click();
  await page.keyboard.press('Control+1');
  await expect(page.getByRole('region', { name: 'Waiting for you' })).toContainText(
    /CI \/ test failed.*by-claude.*2 files \+2In review/,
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
  await button('Clean up').click();
  await expect(page.getByText(/^Cleaned up/)).toBeVisible();
  expect(machine.git(github.remote, 'log', '-1', '--format=%s', 'main')).toBe('Price the tea (#1)\n');
  expect([existsSync(worktree), machine.git(repo, 'branch', '--list', 'by-claude')]).toEqual([false, '']);
});
