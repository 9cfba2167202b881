import { app } from 'electron';
import { join } from 'node:path';
import { systemClock } from './common/clock.ts';
import { openCore } from './core.ts';
import { claimInstance, closeBeforeQuit, giveUp } from './desktop/app-life.ts';
import { parseCommandLine } from './desktop/arguments.ts';
import { prepareDataFolder } from './desktop/data-folder.ts';
import { openLog } from './desktop/file-log.ts';
import { createHandlers } from './desktop/handlers.ts';
import { answerCalls } from './desktop/ipc.ts';
import { installMenu } from './desktop/menu.ts';
import { Navigation } from './desktop/navigation.ts';
import { restrictPages, servePage } from './desktop/page.ts';
import { MainWindow } from './desktop/window.ts';

const built = (path: string): string => join(import.meta.dirname, '..', path);

async function main(): Promise<void> {
  const { folders, logFile } = parseCommandLine(process.argv, process.cwd(), !process.defaultApp);
  const dataFolder = prepareDataFolder();
  const window = new MainWindow(built('preload/index.cjs'));
  const open = async (wanted: string[]): Promise<void> => {
    await app.whenReady();
    window.show();
    await (await navigation).addFolders(wanted);
  };
  if (!claimInstance(folders, (wanted) => void open(wanted))) return app.exit(0);

  const log = openLog(dataFolder, logFile);
  log.info(`Gatehouse ${app.getVersion()} on Electron ${process.versions.electron}, with its data in ${dataFolder}`);
  process.on('uncaughtException', (error) => log.error('Uncaught', error));
  const storeWorker = built('main/store-worker.js');
  const core = openCore({
    dataFolder,
    storeWorker,
    env: process.env,
    clock: systemClock,
    log,
    push: (push) => window.push(push),
  });
  const navigation = core.then((parts) => Navigation.open(parts, window));
  const handlers = navigation.then(async (opened) => createHandlers(await core, window, opened));

  restrictPages();
  answerCalls(window, handlers, log);
  closeBeforeQuit(async () => (await core).close());
  installMenu({
    addFolders: () => void navigation.then((opened) => opened.chooseFolders()),
    openSettings: () => void navigation.then((opened) => opened.go({ kind: 'settings' })),
  });
  app.on('activate', () => void open([]));
  void app.whenReady().then(() => servePage(built('renderer')));

  await Promise.all([open(folders), handlers]);
  const { repos, agents } = await core;
  await Promise.all([repos.rescan(), agents.detectAll()]);
}

main().catch(giveUp);
