import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { startGitHub } from '../support/github.ts';
import { writeFiles } from '../support/machine.ts';
import { say } from '../support/model.ts';
import { nodeProject } from '../support/node-project.ts';
import { terminalIn } from '../support/terminal.ts';
import { openTaskForm } from '../support/worktree-session.ts';

const TASK = 'Round the cart totals to whole cents';

test('a task goes through a set-up that fails at first, to a server on its own port', async ({
  machine,
  model,
  start,
}) => {
  const repo = machine.repo('shop', nodeProject(machine, 'cat ~/licence'));
  const github = await startGitHub(machine, repo);
  github.push('main', { 'theirs.txt': 'pushed a moment ago' });
  const app = await start();
  const { page, button } = app;
  const terminal = terminalIn(page);
  const setUp = page.getByRole('region', { name: 'Set-up' });
  await expect(button('Launch shop')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+N');
  await page.getByRole('textbox', { name: 'What to do' }).fill(TASK);
  await expect(page.getByRole('dialog')).toContainText('set up with npm ci');
  await button('Start').click();
  await expect(page.getByRole('dialog', { name: 'Trust shop?' })).toContainText('cat ~/licence');
  await button('Trust and run').click();
  await expect(setUp).toContainText(/failed with exit code 1.*Round the cart/);
  await expect(terminal.screen).toContainText('npm error');
  expect(existsSync(join(machine.worktree(repo, 'round-cart-totals-whole-cents'), 'theirs.txt'))).toBe(true);
  expect(model.wasTold(TASK)).toBe(false);

  writeFiles(machine.home, { licence: 'valid' });
  model.replies([say('Rounded.')]);
  await button('Try again').click();
  await expect(app.transcript).toContainText(/Set-up has finished.*Round the cart.*Rounded\./s);
  await expect(setUp).toBeHidden();

  await button('Run').click();
  await button('Trust and run').click();
  const address = await page.getByRole('link', { name: /^localhost:/ }).textContent();
  const port = address.split(':')[1];
  await expect(terminal.screen).toContainText(`Listening on ${port}`);
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('The shop');
  await button('End Run').click();
  await expect(button('Run')).toBeVisible();
  github.close();
});

test('offline, the text outlasts a failure and a reload, and the local base is offered', async ({
  machine,
  repo,
  model,
  start,
}) => {
  const github = await startGitHub(machine, repo);
  github.setOffline(true);
  const app = await start();
  const text = app.page.getByRole('textbox', { name: 'What to do' });
  const form = await openTaskForm(app);
  await text.fill(TASK);
  await form.getByRole('radio', { name: 'Pull request' }).check();
  await expect(form).toContainText('GitHub could not be reached');
  await app.page.reload();
  await openTaskForm(app);
  await expect(text).toHaveValue(TASK);
  await app.button('Start').click();
  await expect(form.getByRole('alert')).toContainText('main could not be fetched from origin');
  await app.button('Start from local main').click();
  await expect(app.transcript).toContainText('Done.');
  expect(model.wasTold(TASK)).toBe(true);
  await openTaskForm(app);
  await expect(text).toHaveValue('');
  github.close();
});

test("a fork's pull request can be reviewed without running its scripts", async ({ machine, model, start }) => {
  const files = nodeProject(machine, 'true');
  const repo = machine.repo('shop', files);
  const github = await startGitHub(machine, repo);
  const theirs = JSON.stringify({ name: 'shop', scripts: { postinstall: 'touch ~/ran' } });
  github.openPull({ branch: 'faster', title: 'A faster cart', files: { 'package.json': theirs }, fork: true });
  const app = await start();
  const form = await openTaskForm(app);
  await form.getByRole('textbox', { name: 'What to do' }).fill('Review this');
  await form.getByRole('radio', { name: 'Pull request' }).check();
  await form.getByLabel('Number or title').fill('1');
  await expect(form).toContainText('A faster cart, by sam, from a fork');
  await app.button('Start').click();
  const trust = app.page.getByRole('dialog', { name: 'Trust this pull request by sam?' });
  await expect(trust).toContainText('touch ~/ran');
  await trust.getByRole('button', { name: 'Cancel' }).click();
  await app.button('Skip').click();
  await expect(app.transcript).toContainText('Done.');
  await expect(app.page.getByRole('main')).toContainText('pr-1-faster');
  expect([model.wasTold('Review this'), existsSync(join(machine.home, 'ran'))]).toEqual([true, false]);
  github.close();
});
