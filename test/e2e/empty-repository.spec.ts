import { expect, test } from '../support/app.ts';

test('a repository without commits offers to run in place', async ({ machine, start }) => {
  machine.settings({ defaultAgent: 'demo' });
  machine.git(machine.code, 'init', '-q', 'fresh');
  const app = await start();
  await app.button('Options for fresh').click();
  await app.page.getByRole('menuitem', { name: 'In a new worktree…' }).click();
  await expect(app.page.getByRole('dialog')).toContainText('this repository has none');
  await app.button('Run in place').click();
  await expect(app.state).toHaveText('Idle');
});
