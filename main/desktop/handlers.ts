import { app, clipboard, shell } from 'electron';
import type { Handlers, Snapshot } from '../../shared/contract.ts';
import { panesSchema } from '../../shared/inputs.ts';
import { createActions } from '../actions/actions.ts';
import type { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { exportDiagnostics } from './diagnostics.ts';
import type { FileLog } from './file-log.ts';
import type { Navigation } from './navigation.ts';
import type { SandboxOffer } from './sandbox-offer.ts';
import type { MainWindow } from './window.ts';

interface Parts {
  core: Core;
  window: MainWindow;
  navigation: Navigation;
  offer: SandboxOffer;
  log: FileLog;
  redactor: Redactor;
}

/** The user's actions, and the few calls that need Electron or the window. */
export function createHandlers({ core, window, navigation, offer, log, redactor }: Parts): Handlers {
  const { store, settings, repos, agents, pending, supervisor } = core;
  const actions = createActions(core, {
    askWhereToSave: (name) => window.askWhereToSave(name),
    openPath: (path) => shell.openPath(path),
    showInFileManager: (path) => shell.showItemInFolder(path),
    showProblem: (problem) => window.push({ kind: 'problem', problem }),
  });
  return {
    ...actions,
    snapshot: async () =>
      JSON.stringify({
        sharing: await core.sharing.status(),
        panes: panesSchema.parse({ ...((await store.tables.appState.get('panes')) as object) }),
        platform: process.platform,
        version: app.getVersion(),
        home: core.home,
        view: navigation.view,
        repos: repos.all(),
        scanning: repos.scanning,
        worktrees: core.worktrees.all(),
        sessions: supervisor.all(),
        requests: pending.all(),
        agents: agents.all(),
        sandbox: core.sandboxes.status,
        sandboxOffer: offer.state,
        settings: settings.state,
        terminals: core.terminals.panels(),
        screenReader: app.accessibilitySupportEnabled,
        storage: core.health.problem,
        problems: window.takeUnseenProblems(),
      } satisfies Snapshot),
    saveView: (view) => navigation.remember(view),
    openLink: (url) => shell.openExternal(url),
    copyText: (text) => clipboard.writeText(text),

    checkSandbox: () => offer.check(),
    async launch(request) {
      await offer.settled();
      const outcome = await actions.launch(request);
      if (outcome.kind === 'started') offer.end();
      return outcome;
    },

    chooseFolders: () => navigation.chooseFolders(),
    addFolders: (folders) => navigation.addFolders(folders),
    drawn() {
      window.drawn.resolve();
      core.tracker.start();
    },
    zoom: (how) => window.zoom(how),
    async chooseProgram(id) {
      const file = await window.askForProgram(agents.adapter(id).name);
      if (file) await settings.change(['agents', id, 'path'], file);
    },
    async examineComputer({ afresh }) {
      if (afresh) await Promise.all([agents.detectAll(), offer.check()]);
      return (await import('./doctor.ts')).examineApp(core, redactor);
    },
    async exportDiagnostics() {
      const file = await window.askWhereToSave('gatehouse-diagnostics.txt');
      if (file) await exportDiagnostics(core, log.file, redactor, file);
      return file;
    },
  };
}
