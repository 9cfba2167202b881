import { type AppWindow, expect } from './app.ts';

/** Opens the form for a task in a repository. */
export async function openTaskForm({ page, button }: AppWindow, repoName = 'shop') {
  await button(`Options for ${repoName}`).click();
  await page.getByRole('menuitem', { name: 'New task…' }).click();
  await expect(button('Start')).toBeEnabled();
  return page.getByRole('dialog', { name: 'New task' });
}

/** Launches an agent in a new worktree of the repository `shop`, on the branch `by-<agent>`. */
export async function launchInWorktree(app: AppWindow, agent: string) {
  const { page, button, state } = app;
  await openTaskForm(app);
  await page.getByLabel('New branch').fill(`by ${agent}`);
  await page.getByRole('combobox', { name: 'Agent' }).selectOption(agent);
  await button('Start').click();
  await expect(page.getByRole('main')).toContainText(`by-${agent}`);
  await expect(state).toHaveText('Idle');
}
