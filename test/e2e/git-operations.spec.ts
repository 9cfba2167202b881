import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { commitAll, hook, pausePoint } from '../support/git.ts';
import { writeFiles } from '../support/machine.ts';
import { launchInWorktree } from '../support/worktree-session.ts';

test('filters are trusted, a commit equals its list, and a quit waits for the merge', async ({
  machine,
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming a fixture is what sets it up
  model,
  start,
}) => {
  const repo = machine.repo('shop', { '.env': 'KEY=old\n' });
  const useFilter = (command: string) =>
    ['clean', 'smudge'].forEach((way) => machine.git(repo, 'config', `filter.code.${way}`, command));
  useFilter('tr a-z n-za-m');
  commitAll(machine, repo, { '.gitattributes': '*.dat filter=code\n', 'a.dat': 'plain\n' });
  const app = await start();
  const { page, button } = app;
  const trust = page.getByRole('dialog', { name: /^Trust/ });
  const launched = launchInWorktree(app, 'claude');
  await expect(trust).toContainText('filter.code.smudge = tr a-z n-za-m');
  await button('Trust and continue').click();
  await launched;
  const worktree = machine.worktree(repo, 'by-claude');
  expect(readFileSync(join(worktree, 'a.dat'), 'utf8')).toBe('plain\n');

  writeFiles(worktree, { '.env': 'KEY=secret\n', '.gitignore': '.env\n', 'a.dat': 'edited\n', 'notes.txt': '' });
  machine.git(worktree, 'rm', '-q', '--cached', '.env');
  machine.repo('vendored', {}, worktree);
  useFilter('tr n-za-m a-z');
  await app.command('Commit');
  await expect(trust).toContainText('changed since you trusted');
  await button('Trust and continue').click();
  const dialog = page.getByRole('dialog', { name: 'Commit to by-claude' });
  await expect(dialog).toContainText(/Left out.*vendored.*\.envstays on disk/);
  await page.getByRole('checkbox', { name: /notes.txt/ }).uncheck();
  await page.getByRole('textbox', { name: 'Summary of the commit' }).fill('Stop tracking the key');
  writeFiles(worktree, { 'a.dat': 'edited again\n', 'late.txt': '' });
  await button('Commit 3 files').click();
  await expect(dialog).toContainText('a.dat changed since you looked');
  await page.getByRole('checkbox', { name: /late.txt/ }).uncheck();
  await button('Commit 3 files').click();
  await expect(page.getByText(/^Committed/)).toBeVisible();
  expect(machine.git(worktree, 'show', '--format=', '--name-status')).toBe('D\t.env\nA\t.gitignore\nM\ta.dat\n');

  const pause = pausePoint(machine);
  commitAll(machine, repo, { 'other.txt': '' });
  hook(repo, 'pre-merge-commit', pause.code);
  await app.command('Merge');
  await button('Merge').click();
  await expect.poll(pause.reached).toBe(true);
  const exited = once(app.electronApp.process(), 'exit');
  await app.electronApp.evaluate(({ app: electronApp }) => electronApp.quit());
  await expect(page.getByText('Gatehouse will quit after the merge of by-claude into main.')).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  pause.release();
  await exited;
  expect(machine.git(repo, 'rev-list', 'main..by-claude') + machine.git(repo, 'status', '--porcelain')).toBe('');
  expect(readFileSync(join(repo, 'a.dat'), 'utf8')).toBe('edited again\n');
});
