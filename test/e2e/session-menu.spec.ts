import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { finishedTurns } from '../support/turns.ts';

test('a session is renamed, exported, archived and deleted, and its audit stays', async ({ app, machine }) => {
  const { page } = app;
  await app.send('Say something');
  await finishedTurns(app, 1);
  await app.command('Rename');
  await page.keyboard.type('Tea / cake');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tea / cake');
  await app.saveDialogsTo(machine.root);
  await app.command('Export as');
  await page.getByText(/^Saved/).waitFor();
  expect(readFileSync(join(machine.root, 'Tea-cake.md'), 'utf8')).toMatch(
    /^# Tea \/ cake\n.*## User\n\nSay something\n\n## Agent\n\nDone\./s,
  );
  await app.command('Archive');
  await expect(page.getByRole('navigation')).not.toContainText('Tea / cake');
  await app.command('cake');
  await expect(app.state).toHaveText('Stopped');
  await app.command('Delete');
  await app.button('Delete').click();
  await expect
    .poll(() =>
      query(
        machine,
        'SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM items), (SELECT count(*) FROM archives), (SELECT count(*) FROM audit)',
      ),
    )
    .toEqual([[0, 0, 0, 5]]);
});
