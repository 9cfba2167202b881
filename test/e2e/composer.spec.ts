import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { projectRoot, writeFiles } from '../support/machine.ts';
import { bash } from '../support/model.ts';
import { finishedTurns } from '../support/turns.ts';

test('the composer completes files and commands, recalls messages and takes images', async ({ app, model, repo }) => {
  const { page, message } = app;
  writeFiles(repo, { 'src/price list.ts': 'export const walrus = 1;', 'src/cart.ts': '' });
  await message.pressSequentially('Read @prli');
  await expect(page.getByRole('option')).toHaveText(['@"src/price list.ts"']);
  await message.press('Enter');
  await expect(message).toHaveValue('Read @"src/price list.ts" ');

  const png = readFileSync(join(projectRoot, 'renderer/public/icons/tray.png'));
  const give = (how: string, type: string) =>
    message.evaluate(
      (field, [kind, mime, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], 'shot', { type: mime }));
        const options = { bubbles: true, cancelable: true };
        field.dispatchEvent(
          kind === 'paste'
            ? new ClipboardEvent(kind, { ...options, clipboardData: data })
            : new DragEvent(kind, { ...options, dataTransfer: data }),
        );
      },
      [how, type, [...png]],
    );
  await give('paste', 'image/png');
  await give('drop', 'image/png');
  await give('paste', 'image/tiff');
  await expect(app.alert).toContainText('shot is not a PNG');
  await expect(page.getByRole('img', { name: /^Image/ })).toHaveCount(2);
  await app.button('Remove image 2').click();
  await message.press('Enter');
  await finishedTurns(app, 1);
  expect([
    model.wasTold('walrus'),
    JSON.stringify(model.requests.at(-1).messages).match(/"type":"image"/g)?.length,
  ]).toEqual([true, 1]);
  await expect(app.transcript).toContainText('1 image');
  await expect(page.getByRole('meter', { name: 'Context used' })).toBeVisible();

  await app.send('Second');
  await finishedTurns(app, 2);
  for (const [key, value] of [
    ['ArrowUp', 'Second'],
    ['ArrowUp', /^Read/],
    ['ArrowDown', 'Second'],
    ['ArrowDown', ''],
  ]) {
    await message.press(key);
    await expect(message).toHaveValue(value);
  }
  await message.pressSequentially('/compa');
  await expect(page.getByRole('option').first()).toContainText('/compact');
  await message.press('Tab');
  await expect(message).toHaveValue('/compact ');

  await app.button('Usage').click();
  await expect(page.getByRole('table', { name: 'By repository' })).toContainText(/shop.*\$/);
  await expect(page.getByRole('table', { name: 'By agent' })).toContainText('Claude Code');
});

test('mode and model change in mid-session', async ({ app, model, machine, repo }) => {
  const { page } = app;
  model.replies([bash('touch made')]);
  await app.send('Go');
  await app.approval.waitFor();
  await page.keyboard.press('Escape');
  await app.button('Mode: Ask').click();
  await expect(page.getByRole('menuitemradio', { name: /^Unattended/ })).toBeDisabled();
  machine.settings({ allowUnattended: true });
  await page.getByRole('menuitemradio', { name: /^Unattended/ }).click();
  await finishedTurns(app, 1);
  expect([
    existsSync(join(repo, 'made')),
    query(machine, "SELECT decided_by FROM audit WHERE reason LIKE '%changed to unattended%'"),
  ]).toEqual([true, [['person']]]);

  await app.button(/^Model:/).click();
  await page.getByRole('menuitemradio', { name: /^Haiku/ }).click();
  await expect(app.button(/^Model: Haiku/)).toBeVisible();
  await app.send('Again');
  await finishedTurns(app, 2);
  expect(model.requests.at(-1).model).toContain('haiku');
});
