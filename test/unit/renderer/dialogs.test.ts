import { expect, test } from 'vitest';
import { openWindow } from './window.ts';

/** Presses Ctrl with a key, and returns the kind of dialog that is open afterwards. */
function press(ui, key: string, more = {}) {
  ui.handleShortcut({ key, code: '', ctrlKey: true, preventDefault() {}, ...more });
  return ui.useDialog.getState().open?.kind;
}

test('a kind of dialog is open until the last one of that kind has closed', async () => {
  const ui = await openWindow();
  const closeFirst = ui.mountDialog('request');
  const closeSecond = ui.mountDialog('request');
  closeFirst();
  expect([ui.isDialogOpen('request'), ui.isDialogOpen('form', 'other')]).toEqual([true, false]);
  closeSecond();
  expect(ui.isDialogOpen('request')).toBe(false);
});

test.each([
  ['k', {}, 'palette'],
  ['F', { shiftKey: true }, 'search'],
  ['/', { shiftKey: true }, 'shortcuts'],
  ['л', { code: 'KeyK' }, 'palette'],
  ['k', { ctrlKey: false }, undefined],
  ['k', { altKey: true }, undefined],
  ['k', { repeat: true }, undefined],
  ['k', { defaultPrevented: true }, undefined],
])('Ctrl+%s with %j opens %s', async (key, more, expected) => {
  expect(press(await openWindow(), key, more)).toBe(expected);
});

test('a shortcut closes the palette and runs', async () => {
  const ui = await openWindow();
  ui.openDialog({ kind: 'palette' });
  ui.mountDialog('other');
  expect([press(ui, ','), ui.useApp.getState().view.kind]).toEqual([undefined, 'settings']);
});

test('a shortcut does nothing while a form is open', async () => {
  const ui = await openWindow();
  ui.runCommand('rename');
  ui.mountDialog('form');
  expect([press(ui, ','), ui.useApp.getState().view.kind]).toEqual(['rename', 'session']);
});
