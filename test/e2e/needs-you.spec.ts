import { expect, test } from '../support/app.ts';
import { CLIS } from '../support/clis.ts';
import { contentsOf } from '../support/machine.ts';
import { sayInTwo } from '../support/model.ts';
import { launchInWorktree } from '../support/worktree-session.ts';

test('three agents in three worktrees are answered by keyboard', async ({ machine, model, repo, start }) => {
  test.setTimeout(180_000);
  const agents = [CLIS.claude, CLIS.codex, CLIS.copilot];
  for (const cli of agents.slice(1)) cli.install(machine, model.url);
  const app = await start();
  const { page } = app;
  const { keyboard } = page;

  for (const cli of agents) {
    await launchInWorktree(app, cli.id);
    model.replies([cli.shell(`echo ${cli.id} > ${cli.id}.txt`)]);
    await app.send(`A task for ${cli.id}`);
    await app.approval.waitFor();
    await keyboard.press('Escape');
  }

  const finish = Promise.withResolvers();
  model.replies(...agents.map(() => [sayInTwo('Written. ', finish.promise, 'Done.')]));
  await keyboard.press('ControlOrMeta+1');
  await expect(page.getByRole('region', { name: 'Waiting for you' })).toContainText(
    /(Waiting for you.*echo \w+ >.*){3}/,
  );
  for (const { id } of agents) {
    await keyboard.press('ControlOrMeta+j');
    await expect(app.approval).toContainText(`${id}.txt`);
    await app.armed();
    await keyboard.press('ControlOrMeta+Enter');
    await expect(app.needsYou).not.toContainText(`${id}.txt`);
  }

  await keyboard.press('ControlOrMeta+1');
  finish.resolve(null);
  for (const left of [3, 2, 1]) {
    await expect(app.needsYou.getByRole('button', { name: /^Finished/ })).toHaveCount(left);
    await keyboard.press('ControlOrMeta+j');
  }
  await expect(app.needsYou).toContainText('Nothing is waiting');
  for (const { id } of agents) {
    const files = Object.keys(contentsOf(machine.worktree(repo, `by-${id}`)));
    expect(files.sort()).toEqual(['README.md', `${id}.txt`]);
  }
});
