import { app, clipboard, shell } from 'electron';
import { ProblemError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { exportAudit } from '../gate/audit-export.ts';
import { importableRules } from '../gate/rules/import.ts';
import { launchDemo } from '../sessions/demo.ts';
import type { Handlers } from './ipc.ts';
import type { Navigation } from './navigation.ts';
import type { MainWindow } from './window.ts';

export function createHandlers(core: Core, window: MainWindow, navigation: Navigation): Handlers {
  const { store, settings, repos, agents, pending, feed, supervisor, launcher } = core;
  return {
    snapshot: () => ({
      platform: process.platform,
      version: app.getVersion(),
      home: core.home,
      view: navigation.view,
      repos: repos.all(),
      scanning: repos.scanning,
      sessions: supervisor.all(),
      requests: pending.all(),
      agents: agents.all(),
      settings: settings.state,
      problems: window.takeUnseenProblems(),
    }),
    saveView: (view) => navigation.remember(view),
    openLink: (url) => shell.openExternal(url),
    copyText: (text) => clipboard.writeText(text),

    chooseFolders: () => navigation.chooseFolders(),
    addFolders: (folders) => navigation.addFolders(folders),
    removeRepo: (path) => repos.remove(path),
    refreshRepos: (paths) => repos.refresh(paths),
    rescan: () => repos.rescan(),
    detectAgents: () => agents.detectAll(),

    launch: (request) => launcher.launch(request),
    launchDemo: () => launchDemo(core),
    send: ({ sessionId, text }) => supervisor.send(sessionId, text),
    interrupt: (id) => supervisor.interrupt(id),
    stop: (id) => supervisor.stop(id),
    saveDraft: ({ sessionId, text }) => store.tables.drafts.put(sessionId, text),
    async watch(id) {
      feed.watch(id);
      const [items, draft] = await Promise.all([supervisor.items(id), store.tables.drafts.get(id)]);
      return { items, draft };
    },
    unwatch: (id) => feed.unwatch(id),
    loadItems: ({ sessionId, from }) => supervisor.items(sessionId, from),
    loadWholeItem: ({ sessionId, seq }) => supervisor.wholeItem(sessionId, seq),
    answer: ({ requestId, answer }) => pending.answer(requestId, answer),

    listRules: () => core.rules.list(),
    addRules: (refs) => core.rules.add(refs),
    revokeRule: (ref) => core.rules.revoke(ref),
    importableRules: () => importableRules(core),
    explain: ({ command, repoPath, mode }) => core.examiner.explain(command, repoPath, mode),

    auditRows: ({ filter, before }) => store.reader.audit.rows(filter, before),
    auditEntry: (id) => store.reader.audit.entry(id),
    async exportAudit({ filter, format }) {
      const file = await window.askWhereToSave(`gatehouse-audit.${format}`);
      return file ? { file, count: await exportAudit(store, filter, format, file) } : undefined;
    },

    changeSetting: ({ key, value }) => settings.change(key, value),
    async openSettingsFile() {
      await settings.ensureExists();
      const failure = await shell.openPath(settings.state.file);
      if (failure)
        throw new ProblemError({
          message: 'No editor opened.',
          hint: `Open \`${settings.state.file}\` yourself.`,
          detail: failure,
        });
    },
  };
}
