// Everything behind the window. This module pulls in most of main's code, so it is loaded after the page.
import { app } from 'electron';
import { builtInAdapters } from '../agents/built-in.ts';
import { Coalescer, systemClock } from '../common/clock.ts';
import type { Redactor } from '../common/redactor.ts';
import { type Core, openCore } from '../core.ts';
import { systemSpawner } from '../process/spawner.ts';
import type { Store } from '../store/store.ts';
import { dispatcher } from './dispatch.ts';
import type { FileLog } from './file-log.ts';
import { createHandlers } from './handlers.ts';
import type { Dispatch } from './ipc.ts';
import { keyStore } from './key-store.ts';
import { Navigation } from './navigation.ts';
import { SandboxOffer } from './sandbox-offer.ts';
import { systemProxy } from './system-proxy.ts';
import { SystemStatus } from './system-status.ts';
import { listenToTerminalView, terminalHost } from './terminal.ts';
import type { StatusIcon } from './tray.ts';
import type { MainWindow } from './window.ts';

/** An update of the tray and the notifications looks at every request, so a burst of them gets one. */
const STATUS_AFTER_MS = 50;

interface Parts {
  dataFolder: string;
  store: Store;
  terminalScript: string;
  window: MainWindow;
  icon: StatusIcon;
  log: FileLog;
  redactor: Redactor;
}

export interface Services {
  core: Core;
  navigation: Navigation;
  dispatch: Dispatch;
  /** Looks for repositories, agents and the sandbox, and tells the person what the computer lacks. */
  survey(): Promise<void>;
}

export async function openServices(parts: Parts): Promise<Services> {
  const { dataFolder, store, terminalScript, window, icon, log, redactor } = parts;
  let systemStatus: SystemStatus | undefined = undefined;
  const statusUpdate = new Coalescer(systemClock, STATUS_AFTER_MS, () => systemStatus?.update());
  const core = await openCore({
    dataFolder,
    store,
    env: process.env,
    adapters: builtInAdapters,
    spawner: systemSpawner,
    clock: systemClock,
    log,
    redactor,
    cipher: keyStore,
    systemProxy,
    version: app.getVersion(),
    terminal: { startHost: terminalHost(terminalScript, log), onOutput: (output) => window.showOutput(output) },
    push(push) {
      window.push(push);
      if (push.kind === 'settings') log.setDebug(push.settings.values.debugLog);
      if (push.kind !== 'items' && push.kind !== 'repos') statusUpdate.request();
      if (push.kind === 'settings') statusUpdate.flush();
    },
  });
  log.setDebug(core.settings.values.debugLog);
  const offer = new SandboxOffer(core, (push) => window.push(push));
  const navigation = await Navigation.open(core, window);
  systemStatus = new SystemStatus(core, icon, window, navigation);
  listenToTerminalView(window, core.terminals);

  return {
    core,
    navigation,
    dispatch: dispatcher(createHandlers({ core, window, navigation, offer, log, redactor })),
    async survey() {
      await Promise.all([core.repos.rescan(), core.agents.detectAll(), offer.check()]);
      const { shortfalls } = await import('./doctor.ts');
      for (const problem of await shortfalls(core)) window.push({ kind: 'problem', problem });
    },
  };
}
