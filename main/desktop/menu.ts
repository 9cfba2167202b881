import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_IDS, type CommandId, type CommandInfo, COMMANDS } from '../../shared/commands.ts';

const SEPARATOR = { type: 'separator' } as const;
const STARTS_GROUP: CommandId[] = [
  'addFolders',
  'openEditor',
  'settings',
  'overview',
  'interrupt',
  'undoTurn',
  'continueWith',
  'rename',
  'demo',
];

export function installMenu({ run, quit }: { run: (command: CommandId) => void; quit: () => void }): void {
  const mac = process.platform === 'darwin';
  const menu = (name: CommandInfo['menu'], ...more: MenuItemConstructorOptions[]): MenuItemConstructorOptions => ({
    label: mac ? name : `&${name}`,
    role: name === 'Help' ? 'help' : undefined,
    submenu: COMMAND_IDS.filter((id) => COMMANDS[id].menu === name)
      .flatMap((id): MenuItemConstructorOptions[] => [
        ...(STARTS_GROUP.includes(id) ? [SEPARATOR] : []),
        // The page handles the keys, since it knows when a dialog has them.
        {
          id,
          label: COMMANDS[id].label,
          accelerator: COMMANDS[id].keys,
          registerAccelerator: false,
          click: () => run(id),
        },
      ])
      .concat(more),
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [{ role: 'appMenu' as const }] : []),
      menu('File', SEPARATOR, mac ? { role: 'close' } : { label: 'Quit', accelerator: 'Ctrl+Q', click: quit }),
      { role: 'editMenu' },
      menu(
        'View',
        SEPARATOR,
        { role: 'resetZoom', id: 'resetZoom' },
        { role: 'zoomIn', id: 'zoomIn', accelerator: 'CmdOrCtrl+=' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
        { role: 'reload' },
      ),
      menu('Go'),
      menu('Session'),
      { role: 'windowMenu' },
      menu('Help'),
    ]),
  );
}
