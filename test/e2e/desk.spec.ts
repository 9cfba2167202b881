import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, query, test } from '../support/app.ts';
import { storeReplies } from '../support/history.ts';
import { projectRoot, writeFiles } from '../support/machine.ts';
import { bash } from '../support/model.ts';
import { openTestCore } from '../support/open-core.ts';

const turns = (app, count: number) => expect(app.transcript.getByText(/^Finished in/)).toHaveCount(count);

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
  await turns(app, 1);
  expect([
    model.wasTold('walrus'),
    JSON.stringify(model.requests.at(-1).messages).match(/"type":"image"/g)?.length,
  ]).toEqual([true, 1]);
  await expect(app.transcript).toContainText('1 image');
  await expect(page.getByRole('meter', { name: 'Context used' })).toBeVisible();

  await app.send('Second');
  await turns(app, 2);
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
  await turns(app, 1);
  expect([
    existsSync(join(repo, 'made')),
    query(machine, "SELECT decided_by FROM audit WHERE reason LIKE '%changed to unattended%'"),
  ]).toEqual([true, [['person']]]);

  await app.button(/^Model:/).click();
  await page.getByRole('menuitemradio', { name: /^Haiku/ }).click();
  await expect(app.button(/^Model: Haiku/)).toBeVisible();
  await app.send('Again');
  await turns(app, 2);
  expect(model.requests.at(-1).model).toContain('haiku');
});

test('a session is renamed, exported, archived and deleted, and its audit stays', async ({ app, machine }) => {
  const { page } = app;
  await app.send('Say something');
  await turns(app, 1);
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

test('search and find jump to matches deep in a long transcript', async ({ machine, start }) => {
  const core = await openTestCore(machine);
  await storeReplies(
    core.store,
    'long',
    Array.from({ length: 3000 }, (_, seq) =>
      seq % 1000 === 200 ? `A needle at ${seq}.` : `Line ${seq}.\n\n`.repeat(1 + (seq % 7)),
    ),
  );
  await core.close();
  const { page, transcript } = await start();
  await page.keyboard.press('Control+k');
  await page.keyboard.type('NEEDLE');
  await expect(page.getByRole('option')).toHaveText([/2200/, /1200/, / 200/]);
  await page.getByRole('option', { name: /1200/ }).click();
  await expect(transcript.getByText('A needle at 1200.')).toBeInViewport();
  await expect(page.getByRole('search')).toContainText('2 of 3');
  await page.keyboard.press('Enter');
  await expect(transcript.getByText('A needle at 200.')).toBeInViewport();
  await expect.poll(() => page.evaluate(() => [...CSS.highlights.get('current')].map(String))).toEqual(['needle']);
  await page.keyboard.press('Control+f');
  await page.keyboard.type('Line 2501.');
  await expect(transcript.getByText('Line 2501.').first()).toBeInViewport();
});

test('a notification opens its request, and the icon counts what waits', async ({ app, model }) => {
  await app.electronApp.evaluate(({ app: electronApp, BrowserWindow, Notification }) => {
    globalThis.notes = [];
    Notification.prototype.show = function () {
      globalThis.notes.push(this);
    };
    electronApp.setBadgeCount = (count) => Boolean((globalThis.badge = count));
    BrowserWindow.prototype.isFocused = () => globalThis.inFront;
    globalThis.inFront = true;
  });
  const inMain = (read: () => unknown) => app.electronApp.evaluate(read);
  model.replies([bash('touch seen')], [bash('touch unseen')]);
  await app.send('Tidy up');
  await app.approval.waitFor();
  await inMain(() => (globalThis.inFront = false));
  await app.button('Allow once').click();
  await expect(app.approval).toContainText('unseen');
  await app.page.keyboard.press('Escape');
  await app.button('Settings').click();
  expect(await inMain(() => [globalThis.badge, globalThis.notes.map(({ title, body }) => [title, body])])).toEqual([
    1,
    [['shop: Tidy up', 'Waits for your approval']],
  ]);
  await inMain(() => globalThis.notes[0].emit('click'));
  await expect(app.approval).toContainText('touch unseen');
  await app.button('Allow once').click();
  await turns(app, 1);
  await expect.poll(() => inMain(() => globalThis.badge)).toBe(0);
});

test('the window, its panes, zoom and theme are remembered, and the menu runs commands', async ({ machine, start }) => {
  machine.settings({ theme: 'Dark' });
  const app = await start();
  await app.page.getByRole('separator', { name: 'Width of the sidebar' }).press('ArrowRight');
  await app.resize(1000, 700);
  await app.electronApp.evaluate(({ Menu, BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    for (const id of ['zoomIn', 'shortcuts'])
      Menu.getApplicationMenu().getMenuItemById(id).click(undefined, window, window.webContents);
  });
  await expect(app.page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Next in Needs youCtrl J');
  const looks = ({ electronApp }) =>
    electronApp.evaluate(({ BrowserWindow, nativeTheme }) => {
      const [window] = BrowserWindow.getAllWindows();
      return [
        ...window.getContentSize(),
        window.webContents.getZoomLevel().toFixed(1),
        nativeTheme.shouldUseDarkColors,
      ];
    });
  await app.electronApp.close();
  const next = await start();
  expect(await looks(next)).toEqual([1000, 700, '0.5', true]);
  await expect(next.page.getByRole('separator')).toHaveAttribute('aria-valuenow', '288');
});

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
