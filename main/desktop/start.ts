import { app } from 'electron';
import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Coalescer, systemClock } from '../common/clock.ts';
import { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { AppLifecycle, claimInstance } from './app-lifecycle.ts';
import type { CommandLine } from './arguments.ts';
import type * as CoreModules from './core-modules.ts';
import { openLog } from './file-log.ts';
import { answerCalls } from './ipc.ts';
import { keyStore } from './key-store.ts';
import { installMenu } from './menu.ts';
import { Navigation } from './navigation.ts';
import { appUserModelId } from './notification-setup.ts';
import { restrictPages, servePage } from './page.ts';
import { SandboxOffer } from './sandbox-offer.ts';
import { systemProxy } from './system-proxy.ts';
import { SystemStatus } from './system-status.ts';
import { listenToTerminalView, terminalHost } from './terminal.ts';
import { StatusIcon } from './tray.ts';
import { WindowState } from './window-state.ts';
import { MainWindow } from './window.ts';

/** An update of the tray and the notifications looks at every request, so a burst of them gets one. */
const STATUS_AFTER_MS = 50;

/** The window is made as soon as Electron is ready, and this comes straight after. */
async function loadAfterWindow(): Promise<typeof CoreModules> {
  await app.whenReady();
  await setImmediate();
  return import('./core-modules.ts');
}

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
    await (await navigation).addFolders(wanted);
  };
  if (!claimInstance(folders, (wanted) => void open(wanted))) return app.exit(0);

  const redactor = new Redactor();
  const log = openLog(dataFolder, logFile, redactor);
  log.info(`Gatehouse ${app.getVersion()} on Electron ${process.versions.electron}, with its data in ${dataFolder}`);
  process.on('uncaughtException', (error) => log.error('Uncaught', error));
  let ready: { core: Core; systemStatus: SystemStatus } | undefined = undefined;
  const statusUpdate = new Coalescer(systemClock, STATUS_AFTER_MS, () => ready?.systemStatus.update());
  const modules = loadAfterWindow();
  const core = modules.then(({ openCore, builtInAdapters, systemSpawner }) =>
    openCore({
      dataFolder,
      storeWorker: built('main/store-worker.js'),
      env: process.env,
      adapters: builtInAdapters,
      spawner: systemSpawner,
      clock: systemClock,
      log,
      redactor,
      cipher: keyStore,
      systemProxy,
      version: app.getVersion(),
      terminal: {
        startHost: terminalHost(built('main/terminal-host.js'), log),
        onOutput: (output) => window.showOutput(output),
      },
      push(push) {
        window.push(push);
        if (push.kind === 'settings') log.setDebug(push.settings.values.debugLog);
        if (push.kind !== 'items' && push.kind !== 'repos') statusUpdate.request();
        if (push.kind === 'settings') statusUpdate.flush();
      },
    }),
  );
  const icon = new StatusIcon(built('renderer/icons'), {
    show: () => void open([]),
    quit: () => void life.askToQuit(),
  });
  const life: AppLifecycle = new AppLifecycle({
    running: () => ready?.core.supervisor.running() ?? [],
    operations: () => ready?.core.operations,
    tell(problem) {
      window.show();
      window.push({ kind: 'quitting' });
      window.push({ kind: 'problem', problem });
    },
    commands: () => ready?.core.terminals.commands() ?? [],
    hasTray: () => icon.available(),
    close: async () => (await core).close(),
  });
  const offer = core.then((parts) => new SandboxOffer(parts, (push) => window.push(push)));
  const navigation = offer.then(async () => Navigation.open(await core, window));
  const handlers = navigation.then(async (opened) =>
    (await modules).createHandlers({ core: await core, window, navigation: opened, offer: await offer, log, redactor }),
  );

  restrictPages();
  answerCalls(window, handlers, log);
  installMenu({
    run: (command) => void open([]).then(() => window.push({ kind: 'command', command })),
    quit: () => void life.askToQuit(),
  });
  app.on('activate', () => void open([]));
  void app.whenReady().then(() => servePage(built('renderer')));

  await Promise.all([open(folders), handlers]);
  ready = { core: await core, systemStatus: new SystemStatus(await core, icon, window, await navigation) };
  listenToTerminalView(window, ready.core.terminals);
  log.setDebug(ready.core.settings.values.debugLog);
  await window.drawn.promise;
  await Promise.all([ready.core.repos.rescan(), ready.core.agents.detectAll(), (await offer).check()]);
  const { shortfalls } = await import('./doctor.ts');
  for (const problem of await shortfalls(ready.core)) window.push({ kind: 'problem', problem });
  flushCompileCache();
}
