import { type AppWindow, expect } from './app.ts';

/** Launches an agent in a new worktree of the repository `shop`, on the branch `by-<agent>`. */
export async function launchInWorktree({ page, button, state }: AppWindow, agent: string) {
  await button('Options for shop').click();
  await page.getByRole('menuitem', { name: 'In a new worktree…' }).click();
  await page.getByLabel('New branch').fill(`by ${agent}`);
  await page.getByRole('combobox', { name: 'Agent' }).selectOption(agent);
  await button('Create and launch').click();
  await expect(page.getByRole('main')).toContainText(`by-${agent}`);
  await expect(state).toHaveText('Idle');
}
