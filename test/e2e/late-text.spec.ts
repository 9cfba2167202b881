// A dialog opens at once, and its text can arrive after the person has begun to type.
import { expect, test } from '../support/app.ts';
import { draftOf } from '../support/clis.ts';
import { startGitHub } from '../support/github.ts';
import { holdCalls } from '../support/hold-calls.ts';
import { writeFiles } from '../support/machine.ts';
import { say } from '../support/model.ts';
import { launchInWorktree, openTaskForm } from '../support/worktree-session.ts';

test('a title typed early is kept, and the description is still suggested', async ({ machine, repo, model, start }) => {
  const github = await startGitHub(machine, repo);
  const app = await start();
  const { page, button } = app;
  await launchInWorktree(app, 'claude');
  const worktree = machine.worktree(repo, 'by-claude');
  writeFiles(worktree, { 'prices.txt': 'tea 4\n' });
  await button('Changes').click();
  await button('Commit…').click();
  await page.getByLabel('Summary of the commit').fill('Price the tea');
  await page.getByLabel('Description of the commit').fill('It had none.');
  await button('Commit 1 file').click();
  await expect(page.getByText(/^Committed /)).toBeVisible();

  const release = await holdCalls(app, 'branchStatus');
  await app.command('Pull request');
  const title = page.getByRole('textbox', { name: 'Title' });
  const description = page.getByRole('textbox', { name: 'Description' });
  await title.pressSequentially('Tea costs');
  await release();
  await expect(description).toHaveValue('It had none.');
  await page.keyboard.type(' 4');
  await expect(title).toHaveValue('Tea costs 4');
  await expect(button('Back to my text')).toBeHidden();

  model.replies([draftOf('Give tea a price', 'Drafted.')]);
  await button('Draft with Claude Code').click();
  await expect(description).toHaveValue('Drafted.');
  await button('Back to my text').click();
  await expect(title).toHaveValue('Tea costs 4');
  await expect(description).toHaveValue('It had none.');
  github.close();
});

test('an earlier message cannot be typed over before it has loaded', async ({ app, model }) => {
  model.replies([say('Painted.')]);
  await app.send('Paint the shed');
  await expect(app.transcript).toContainText('Painted.');
  await expect(app.state).toHaveText('Idle');
  const release = await holdCalls(app, 'loadWholeItem');
  await app.button('Edit and rewind').click();
  const field = app.page.getByRole('textbox', { name: 'What to send instead' });
  await field.press('x');
  await release();
  await expect(field).toHaveValue('Paint the shed');
  await expect(field).toBeEditable();
});

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming a fixture is what sets it up
test('a stored command cannot be typed over before it has loaded', async ({ machine, repo, model, start }) => {
  machine.settings({ repoCommands: { [repo]: { run: 'make serve' } } });
  const app = await start();
  const release = await holdCalls(app, 'repoSetup');
  const form = await openTaskForm(app);
  await form.getByText('Folder and commands').click();
  const field = form.getByRole('textbox', { name: /^Run command/ });
  await field.press('x');
  await release();
  await expect(field).toHaveValue('make serve');
  await expect(field).toBeEditable();
});
