import { expect, test } from '../support/app.ts';
import { bash } from '../support/model.ts';
import { finishedTurns } from '../support/turns.ts';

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
  // The icon and the notifications follow a moment after the window.
  await expect.poll(() => inMain(() => globalThis.badge)).toBe(1);
  await inMain(() => (globalThis.inFront = false));
  await app.button('Allow once').click();
  await expect(app.approval).toContainText('unseen');
  await app.page.keyboard.press('Escape');
  await app.button('Settings').click();
  await expect
    .poll(() => inMain(() => [globalThis.badge, globalThis.notes.map(({ title, body }) => [title, body])]))
    .toEqual([1, [['shop: Tidy up', 'Waits for your approval']]]);
  await inMain(() => globalThis.notes[0].emit('click'));
  await expect(app.approval).toContainText('touch unseen');
  await app.button('Allow once').click();
  await finishedTurns(app, 1);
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
  await expect.poll(() => looks(next)).toEqual([1000, 700, '0.5', true]);
  await expect(next.page.getByRole('separator')).toHaveAttribute('aria-valuenow', '288');
});
