import { expect, test } from '../support/app.ts';
import { openTaskForm } from '../support/worktree-session.ts';

test('a repository without commits offers to run in place', async ({ machine, start }) => {
  machine.settings({ defaultAgent: 'demo' });
  machine.git(machine.code, 'init', '-q', 'fresh');
  const app = await start();
  await expect(await openTaskForm(app, 'fresh')).toContainText('this repository has none');
  await app.button('Start').click();
  await expect(app.state).toHaveText('Idle');
});
