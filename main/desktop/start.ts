import { app } from 'electron';
import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { Store } from '../store/store.ts';
import { AppLifecycle, claimInstance } from './app-lifecycle.ts';
import type { CommandLine } from './arguments.ts';
import { openLog } from './file-log.ts';
import { answerCalls } from './ipc.ts';
import { installMenu } from './menu.ts';
import { appUserModelId } from './notification-setup.ts';
import { restrictPages, servePage } from './page.ts';
import { StatusIcon } from './tray.ts';
import { WindowState } from './window-state.ts';
import { MainWindow } from './window.ts';

export async function start({ folders, logFile }: CommandLine, dataFolder: string, out: string): Promise<void> {
  const built = (path: string): string => join(out, path);
  const modelId = appUserModelId(process.platform, app.isPackaged, process.execPath);
  if (modelId) app.setAppUserModelId(modelId);

  const memory = new WindowState(join(dataFolder, 'window', 'place.json'));
  const window = new MainWindow(built('preload/index.cjs'), built('renderer/icons'), memory, () =>
    life.mayCloseWindow(),
  );
  const open = async (wanted: string[]): Promise<void> => {
    await app.whenReady();
    window.show();
    await (await services).navigation.addFolders(wanted);
  };
  if (!claimInstance(folders, (wanted) => void open(wanted))) return app.exit(0);

  // Its thread opens the database while this one starts Chromium.
  const store = new Store({ file: join(dataFolder, 'gatehouse.db') }, built('main/store-worker.js'));
  const redactor = new Redactor();
  const log = openLog(dataFolder, logFile, redactor);
  log.info(`Gatehouse ${app.getVersion()} on Electron ${process.versions.electron}, with its data in ${dataFolder}`);
  process.on('uncaughtException', (error) => log.error('Uncaught', error));
  const icon = new StatusIcon(built('renderer/icons'), {
    show: () => void open([]),
    quit: () => void life.askToQuit(),
  });
  const services = app.whenReady().then(async () => {
    await servePage(built('renderer'));
    const { openServices } = await import('./services.ts');
    const terminalScript = built('main/terminal-host.js');
    return openServices({ dataFolder, store, terminalScript, window, icon, log, redactor });
  });
  let core: Core | undefined = undefined;
  const life: AppLifecycle = new AppLifecycle({
    running: () => core?.supervisor.running() ?? [],
    operations: () => core?.operations,
    tell(problem) {
      window.show();
      window.push({ kind: 'quitting' });
      window.push({ kind: 'problem', problem });
    },
    commands: () => core?.terminals.commands() ?? [],
    hasTray: () => icon.available(),
    close: async () => (await services).core.close(),
  });

  restrictPages();
  answerCalls(
    window,
    services.then(({ dispatch }) => dispatch),
    log,
  );
  installMenu({
    run: (command) => void open([]).then(() => window.push({ kind: 'command', command })),
    quit: () => void life.askToQuit(),
  });
  app.on('activate', () => void open([]));

  [{ core }] = await Promise.all([services, open(folders)]);
  await window.drawn.promise;
  await (await services).survey();
  flushCompileCache();
}
