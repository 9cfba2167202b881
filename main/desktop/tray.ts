import { app, Menu, nativeImage, Tray } from 'electron';
import { plural } from '../../shared/text.ts';
import { runProgram } from '../process/run-program.ts';

interface Commands {
  show: () => void;
  quit: () => void;
}

/** On Linux, making a tray icon succeeds even where nothing shows it, so the desktop is asked. */
async function desktopHasTray(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const bus = process.env.DBUS_SESSION_BUS_ADDRESS;
  if (!bus?.startsWith('unix:')) return false;
  const args = [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    '/',
    'org.freedesktop.DBus.NameHasOwner',
    'string:org.kde.StatusNotifierWatcher',
  ];
  const env = { PATH: process.env.PATH ?? '', DBUS_SESSION_BUS_ADDRESS: bus };
  return runProgram('dbus-send', args, { env, timeoutMs: 2000 }).then(
    ({ stdout }) => stdout.includes('true'),
    () => false,
  );
}

/** The icon in the tray, which is there while any session runs, and the count on it and on the dock. */
export class StatusIcon {
  readonly #icons: string;
  readonly #commands: Commands;
  #available?: Promise<boolean>;
  #tray?: Tray;
  #shown = '';

  constructor(icons: string, commands: Commands) {
    this.#icons = icons;
    this.#commands = commands;
  }

  available(): Promise<boolean> {
    return (this.#available ??= desktopHasTray());
  }

  async update(running: number, idle: number, needs: number): Promise<void> {
    const summary = [
      `${plural(running, 'session')} running`,
      idle > 0 && `${idle} idle`,
      needs > 0 && `${plural(needs, 'thing needs', 'things need')} you`,
    ]
      .filter(Boolean)
      .join(', ');
    if (summary === this.#shown) return;
    this.#shown = summary;
    app.setBadgeCount(needs);
    if ((running + idle === 0 && !this.#tray) || !(await this.available()) || summary !== this.#shown) return;
    const name = process.platform === 'darwin' ? 'trayTemplate' : needs > 0 ? 'tray-waiting' : 'tray';
    const image = nativeImage.createFromPath(`${this.#icons}/${name}.png`);
    const tray = (this.#tray ??= new Tray(image).on('click', this.#commands.show));
    tray.setImage(image);
    tray.setToolTip(`Gatehouse: ${summary}`);
    if (process.platform === 'darwin') tray.setTitle(needs > 0 ? String(needs) : '');
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: summary, enabled: false },
        { label: 'Show Gatehouse', click: this.#commands.show },
        { type: 'separator' },
        { label: 'Quit', click: this.#commands.quit },
      ]),
    );
  }
}
