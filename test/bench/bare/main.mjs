// The baseline: an Electron window of the app's size and settings, with one line of text.
import { app, BrowserWindow } from 'electron';
import { join } from 'node:path';

app.setPath('userData', join(process.env.GATEHOUSE_HOME, 'bare'));
void app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1240,
    height: 820,
    autoHideMenuBar: true,
    webPreferences: { sandbox: true },
  });
  void window.loadFile(join(import.meta.dirname, 'index.html'));
});
