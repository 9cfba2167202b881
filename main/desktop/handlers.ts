import type { Snapshot } from '../../shared/contract.ts';
import { app, clipboard, shell } from 'electron';
import { panesSchema } from '../../shared/inputs.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Redactor } from '../common/redactor.ts';
import type { Core } from '../core.ts';
import { exportAudit } from '../actions/export-audit.ts';
import { importableRules } from '../actions/importable-rules.ts';
import { launchDemo } from '../actions/launch-demo.ts';
import { archiveSession, deleteSession, exportSession } from '../actions/session-history.ts';
import { resumeAll } from '../actions/resume-all.ts';
import { changeMode, changeModel } from '../actions/session-options.ts';
import { exportDiagnostics } from './diagnostics.ts';
import type { FileLog } from './file-log.ts';
import type { Handlers } from './ipc.ts';
import type { Navigation } from './navigation.ts';
import type { MainWindow } from './window.ts';
import { workHandlers } from './work-handlers.ts';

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
    ...workHandlers(core),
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
        settings: settings.state,
        storage: core.health.problem,
        problems: window.takeUnseenProblems(),
      } satisfies Snapshot),
    saveView: (view) => navigation.remember(view),
    savePanes: (panes) => store.tables.appState.put('panes', panes).catch(() => undefined),
    openLink: (url) => shell.openExternal(url),
    copyText: (text) => clipboard.writeText(text),

    chooseFolders: () => navigation.chooseFolders(),
    addFolders: (folders) => navigation.addFolders(folders),
    removeRepo: (path) => repos.remove(path),
    refreshRepos: (paths) => repos.refresh(paths),
    rescan: () => repos.rescan(),
    drawn: () => window.drawn.resolve(),
    detectAgents: () => agents.detectAll(),

    launch: (request) => launcher.launch(request),
    launchDemo: () => launchDemo(core),
    send: ({ sessionId, text, ...options }) => supervisor.send(sessionId, text, options),
    changeMode: ({ sessionId, mode }) => changeMode(core, sessionId, mode),
    changeModel: ({ sessionId, model }) => changeModel(core, sessionId, model),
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
      const { drafts } = store.tables;
      const [items, draft, comments] = await Promise.all([supervisor.items(id), drafts.get(id), drafts.comments(id)]);
      return { items, draft, comments };
    },
    setPace: (ms) => void (feed.paceMs = ms),
    unwatch: (id) => feed.unwatch(id),
    loadItems: ({ sessionId, from }) => supervisor.items(sessionId, from),
    loadWholeItem: ({ sessionId, seq }) => supervisor.wholeItem(sessionId, seq),
    answer: ({ requestId, answer }) => supervisor.answer(requestId, answer),

    markSeen: (id) => supervisor.change(id, { attention: undefined }),
    renameSession: ({ sessionId, title }) => supervisor.change(sessionId, { title }),
    archiveSession: ({ sessionId, archived }) => archiveSession(core, sessionId, archived),
    deleteSession: (id) => deleteSession(core, id),
    async exportSession(id) {
      const name =
        supervisor
          .session(id)
          .title?.match(/[\p{L}\p{N}]+/gu)
          ?.slice(0, 8)
          .join('-') ?? 'session';
      const file = await window.askWhereToSave(`${name}.md`);
      if (file) await exportSession(core, id, file);
      return file;
    },
    search: ({ term, before }) => core.search.search(term, before),
    async findInSession({ sessionId, term }) {
      await supervisor.runner(sessionId)?.journal.save();
      return store.reader.search.within(sessionId, term);
    },
    completeFile: ({ sessionId, typed }) => core.files.find(supervisor.session(sessionId).folder, typed),
    slashCommands: (id) => supervisor.runner(id)?.recorder.commands ?? [],
    recentPrompts: () => store.tables.items.recentPrompts(),
    usageSince: (at) => store.tables.usage.since(at),

    listRules: () => core.rules.list(),
    addRules: (refs) => core.rules.add(refs),
    revokeRule: (ref) => core.rules.revoke(ref),
    importableRules: () => importableRules(core),
    explain: ({ command, repoPath, mode }) => core.policy.explain(command, repoPath, mode),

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
