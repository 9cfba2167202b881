// What Electron runs under `npm run dev`: the app's main bundle, with the tools for development around it.
import { app, Menu, MenuItem } from 'electron';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleFolder, dataFolder } from './profile.mjs';

// This replaces the user's own value too, which would name their real data.
process.env.GATEHOUSE_HOME = dataFolder;
process.setSourceMapsEnabled(true);

// The development server closes this pipe to stop the app, because Windows has no signals. The app's SIGTERM handler
// stops the agents and quits without a question.
const serverPipe = new Socket({ fd: 3, writable: false });
serverPipe.resume().once('close', () => {
  const handled = process.emit('SIGTERM', 'SIGTERM');
  if (!handled) app.quit();
});

app.on('browser-window-created', (_, { webContents }) => {
  webContents.once('did-finish-load', () => webContents.openDevTools({ mode: 'detach', activate: false }));
});

await import(pathToFileURL(join(bundleFolder, 'main', 'index.js')).href);

void app.whenReady().then(() => {
  const menu = Menu.getApplicationMenu();
  menu?.append(new MenuItem({ label: 'Develop', submenu: [{ role: 'toggleDevTools' }] }));
  Menu.setApplicationMenu(menu);
});
