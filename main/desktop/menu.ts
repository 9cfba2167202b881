import { Menu, type MenuItemConstructorOptions } from 'electron';

interface Commands {
  addFolders(): void;
  openSettings(): void;
  quit(): void;
}

export function installMenu(commands: Commands): void {
  const mac = process.platform === 'darwin';
  const template: MenuItemConstructorOptions[] = [
    ...(mac ? [{ role: 'appMenu' as const }] : []),
    {
      label: 'File',
      submenu: [
        { label: 'Add Folder…', accelerator: 'CmdOrCtrl+O', click: () => commands.addFolders() },
        { label: 'Settings', accelerator: 'CmdOrCtrl+,', click: () => commands.openSettings() },
        { type: 'separator' },
        mac ? { role: 'close' } : { label: 'Quit', accelerator: 'Ctrl+Q', click: () => commands.quit() },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
