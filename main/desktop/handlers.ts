import { app, clipboard, shell } from 'electron';
import { ProblemError } from '../../shared/problem.ts';
import type { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { exportAudit } from '../gate/audit-export.ts';
import { importableRules } from '../gate/rules/import.ts';
import { launchDemo } from '../sessions/demo.ts';
import { resumeAll } from '../sessions/resume-all.ts';
import { exportDiagnostics } from './diagnostics.ts';
import type { FileLog } from './file-log.ts';
import type { Handlers } from './ipc.ts';
import type { Navigation } from './navigation.ts';
import type { MainWindow } from './window.ts';

interface Parts {
  core: Core;
  window: MainWindow;
  navigation: Navigation;
  log: FileLog;
  redactor: Redactor;
}

export function createHandlers({ core, window, navigation, log, redactor }: Parts): Handlers {
  const { store, settings, repos, agents, pending, feed, supervisor, launcher } = core;
  return {
    snapshot: async () => ({
      sharing: await core.sharing.status(),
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
      storage: core.health.problem,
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
    restartNow: (id) => supervisor.runner(id)?.restartNow(),
    continueAfterLimit: ({ sessionId, on }) => supervisor.runner(sessionId)?.continueAfterLimit(on),
    resumeAll: async () => (await resumeAll(core)).forEach((problem) => window.push({ kind: 'problem', problem })),
    async leaveStopped() {
      for (const { id, cutOff } of supervisor.all()) if (cutOff) await supervisor.change(id, { cutOff: undefined });
    },
    saveDraft: ({ sessionId, text }) => store.tables.drafts.put(sessionId, text),
    async watch(id) {
      feed.watch(id);
      const [items, draft] = await Promise.all([supervisor.items(id), store.tables.drafts.get(id)]);
      return { items, draft };
    },
    unwatch: (id) => feed.unwatch(id),
    loadItems: ({ sessionId, from }) => supervisor.items(sessionId, from),
    loadWholeItem: ({ sessionId, seq }) => supervisor.wholeItem(sessionId, seq),
    answer: ({ requestId, answer }) => supervisor.answer(requestId, answer),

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

    setToken: ({ destination, token }) => core.sharing.setToken(destination, token),
    testRelay: () => core.sharing.testRelay(),
    deliverNow: () => core.sharing.tryNow(),
    abandonBacklog: (destination) => core.sharing.abandon(destination),
    poisonedRecords: () => store.tables.outbox.poisoned(),
    settlePoisoned: ({ seq, how }) => core.sharing.settlePoisoned(seq, how),

    changeSetting: ({ key, value }) => settings.change(key, value),
    async exportDiagnostics() {
      const file = await window.askWhereToSave('gatehouse-diagnostics.txt');
      if (file) await exportDiagnostics(core, log.file, redactor, file);
      return file;
    },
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
