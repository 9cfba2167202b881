// The part of the tour that starts a task, sets its worktree up and runs it.
import { expect } from './app.ts';
import { commitAll } from './git.ts';
import { nodeProject } from './node-project.ts';
import { terminalIn } from './terminal.ts';
import { openTaskForm } from './worktree-session.ts';

export async function task({ app, at, machine }) {
  const { page, button } = app;
  const repo = `${machine.code}/billing-api`;
  commitAll(machine, repo, nodeProject(machine, 'cp .env.example .env'));
  const form = await openTaskForm(app, 'billing-api');
  await form
    .getByRole('textbox', { name: 'What to do' })
    .fill('Retry failed invoices. Wait a day between tries, and give up after three.');
  await expect(form).toContainText('npm ci');
  await at('task');
  await form.getByRole('radio', { name: 'Pull request' }).check();
  await expect(form).not.toContainText('Asking GitHub');
  await form.getByText('Folder and commands').click();
  await at('task-commands');
  await form.getByRole('radio', { name: 'New worktree' }).check();
  await button('Start').click();
  await expect(button('Trust and run')).toBeEnabled();
  await at('set-up-trust');
  await button('Trust and run').click();
  await expect(button('Send to the agent')).toBeVisible();
  await expect(terminalIn(page).screen).toContainText('npm error');
  await at('set-up-failed');
  await button('Skip').click();
  await button('Run').click();
  await button('Trust and run').click();
  await expect(terminalIn(page).screen).toContainText('Listening');
  await at('run');
  await button('End Run').click();
}
