import { BrowserWindow, dialog, type IpcMainEvent, type IpcMainInvokeEvent, Menu, nativeTheme } from 'electron';
import { PUSH_CHANNEL, TERMINAL_CHANNEL } from '../../shared/bridge.ts';
import type { Push } from '../../shared/contract.ts';
import type { Problem } from '../../shared/problem.ts';
import type { TerminalOutput } from '../../shared/terminal.ts';
import { PAGE_ORIGIN, PAGE_URL } from './page.ts';
import type { WindowState } from './window-state.ts';

const CRASH_LOOP_MS = 3000;
/** As the menu's own items zoom. */
const ZOOM_STEP = 0.5;

/** A page that crashes again at once is reloaded after a pause, so that it cannot keep the processor busy. */
function reloadAfterCrashes(window: BrowserWindow): void {
  let lastCrash = 0;
  window.webContents.on('render-process-gone', () => {
    const pause = Date.now() - lastCrash < CRASH_LOOP_MS ? CRASH_LOOP_MS : 0;
    lastCrash = Date.now();
    setTimeout(() => {
      if (!window.isDestroyed()) window.reload();
    }, pause);
  });
}

function addContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}

/** The app's one window. */
export class MainWindow {
  readonly drawn = Promise.withResolvers<void>();
  readonly #preload: string;
  readonly #icons: string;
  readonly #memory: WindowState;
  readonly #mayClose: () => true | Promise<boolean>;
  #window?: BrowserWindow;
  #unseen?: Problem[] = [];

  constructor(preload: string, icons: string, memory: WindowState, mayClose: () => true | Promise<boolean>) {
    this.#icons = icons;
    this.#memory = memory;
    this.#mayClose = mayClose;
    this.#preload = preload;
  }

  get current(): BrowserWindow | undefined {
    return this.#window?.isDestroyed() ? undefined : this.#window;
  }

  show(): void {
    const window = this.current;
    if (!window) return this.#create();
    if (window.isMinimized()) window.restore();
    window.show();
  }

  /** Returns the problems that arose before the page could listen. Later ones are pushed to the page. */
  takeUnseenProblems(): Problem[] {
    const problems = this.#unseen ?? [];
    this.#unseen = undefined;
    return problems;
  }

  push(push: Push): void {
    // On macOS the app outlives its window.
    if (push.kind === 'problem' && !this.current) this.#unseen ??= [];
    if (push.kind === 'problem' && this.#unseen) this.#unseen.push(push.problem);
    else this.current?.webContents.send(PUSH_CHANNEL, push);
  }

  showOutput(output: TerminalOutput): void {
    this.current?.webContents.send(TERMINAL_CHANNEL, output);
  }

  async askWhereToSave(name: string): Promise<string | undefined> {
    const window = this.current;
    const { canceled, filePath } = await (window
      ? dialog.showSaveDialog(window, { defaultPath: name })
      : dialog.showSaveDialog({ defaultPath: name }));
    return canceled ? undefined : filePath;
  }

  /** A link is kept as it is, since a launcher can depend on its own name. */
  async askForProgram(name: string): Promise<string | undefined> {
    const window = this.current;
    if (!window) return undefined;
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: `Choose the program of ${name}`,
      message: `Choose the program of ${name}`,
      properties: ['openFile', 'showHiddenFiles', 'noResolveAliases', 'treatPackageAsDirectory'],
    });
    return filePaths[0];
  }

  zoom(how: 'in' | 'out' | 'reset'): void {
    const contents = this.current?.webContents;
    contents?.setZoomLevel(how === 'reset' ? 0 : contents.getZoomLevel() + (how === 'in' ? ZOOM_STEP : -ZOOM_STEP));
  }

  /** True only for our own page in our own window. */
  sent({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return (
      senderFrame !== null && senderFrame === this.current?.webContents.mainFrame && senderFrame.origin === PAGE_ORIGIN
    );
  }

  #create(): void {
    this.#unseen ??= [];
    const window = new BrowserWindow({
      title: 'Gatehouse',
      icon: process.platform === 'linux' ? `${this.#icons}/window.png` : undefined,
      width: 1240,
      height: 820,
      ...this.#memory.bounds,
      minWidth: 900,
      minHeight: 600,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#ffffff',
      webPreferences: {
        preload: this.#preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        zoomFactor: this.#memory.zoom,
      },
    });
    this.#window = window;
    this.#memory.follow(window);
    window.on('close', (event) => {
      const answer = this.#mayClose();
      if (answer === true) return;
      event.preventDefault();
      void answer.then((close) => {
        if (close && !window.isDestroyed()) window.destroy();
      });
    });
    window.on('focus', () => window.flashFrame(false));
    reloadAfterCrashes(window);
    addContextMenu(window);
    // This rejects if the user reloads before the page has loaded, which is harmless.
    window.loadURL(PAGE_URL).catch(() => undefined);
  }
}
