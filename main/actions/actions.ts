import type { systemCalls } from '../../shared/calls/system.ts';
import type { Handlers } from '../../shared/contract.ts';
import { text as textSchema, viewedFiles } from '../../shared/inputs.ts';
import { isLive } from '../../shared/session.ts';
import type { Session } from '../../shared/session.ts';
import type { Core } from '../core.ts';
import { trustFilters } from '../repos/filter-trust.ts';
import { OutsideSessions } from '../sessions/outside-sessions.ts';
import { archiveSession } from './archive-session.ts';
import { conversationActions } from './conversation.ts';
import { deleteSession } from './delete-session.ts';
import type { Desktop } from './desktop.ts';
import { exportAudit } from './export-audit.ts';
import { exportName, exportSession } from './export-session.ts';
import { importableRules } from './importable-rules.ts';
import { requireKnownFolder } from './known-folder.ts';
import { launchDemo } from './launch-demo.ts';
import { openFolderIn, openLinkedFile, openSettingsFile } from './open-in.ts';
import { previewRules } from './preview-rules.ts';
import { removeWorktree } from './remove-worktree.ts';
import { changeRepoSetup, repoSetup } from './repo-setup.ts';
import { leaveStopped, resumeAll } from './resume-all.ts';
import { allowBlocked, listBoundary } from './sandbox-boundary.ts';
import { sendMessage } from './send-message.ts';
import { changeMode, changeModel, changeSandbox } from './session-options.ts';
import { shipActions } from './ship.ts';
import { suggestRules } from './suggest-rules.ts';
import { revert, undo } from './undo.ts';

/** The calls that are about the window or the app itself. `desktop/` answers these. */
type WindowMethod =
  | 'snapshot'
  | 'saveView'
  | 'openLink'
  | 'copyText'
  | 'chooseFolders'
  | 'addFolders'
  | 'drawn'
  | keyof typeof systemCalls;

/** What each call of the contract does. Anything longer than a few lines has a file of its own in this folder. */
export function createActions(core: Core, desktop: Desktop): Omit<Handlers, WindowMethod> {
  const { store, settings, repos, worktrees, checkpoints, branches, agents, feed, supervisor, sharing } = core;
  const sessionOf = (id: string): Session => supervisor.session(id);
  const outside = new OutsideSessions({ ...core, settings: () => settings.values, platform: process.platform });
  return {
    savePanes: (panes) => store.tables.appState.put('panes', panes).catch(() => undefined),
    removeRepo: (path) => repos.remove(path),
    refreshRepos: (paths) => repos.refresh(paths),
    rescan: () => repos.rescan(),
    detectAgents: () => agents.detectAll(),
    openIn: (request) => openFolderIn(core, desktop, request),
    openLinkedFile: (request) => openLinkedFile(core, desktop, request),

    async launch(request) {
      if (request.target.kind === 'resume') await outside.catchUp(request.target.sessionId);
      return core.launcher.launch(request);
    },
    outsideSessions: async ({ repoPath, agentId }) => outside.list(await requireKnownFolder(core, repoPath), agentId),
    importSession: async ({ repoPath, agentId, id }) =>
      outside.import(await requireKnownFolder(core, repoPath), agentId, id),
    resumeCommand: (id) => outside.command(id),
    handToTerminal: (id) => outside.handToTerminal(id),
    launchDemo: () => launchDemo(core),
    send: (message) => sendMessage(core, message),
    changeMode: ({ sessionId, mode }) => changeMode(core, sessionId, mode),
    changeModel: ({ sessionId, model }) => changeModel(core, sessionId, model),
    ...conversationActions(core),
    interrupt: (id) => supervisor.interrupt(id),
    stop: (id) => supervisor.stop(id),
    taskOutput: ({ sessionId, taskId }) => supervisor.runner(sessionId)?.tasks.taskOutput(taskId),
    stopTask: ({ sessionId, taskId }) => supervisor.runner(sessionId)?.tasks.stopTask(taskId),
    restartNow: (id) => supervisor.runner(id)?.restartNow(),
    continueAfterLimit: ({ sessionId, on }) => supervisor.runner(sessionId)?.continueAfterLimit(on),
    resumeAll: async () => (await resumeAll(core)).forEach((problem) => desktop.showProblem(problem)),
    leaveStopped: () => leaveStopped(core),
    answer: ({ requestId, answer }) => supervisor.answer(requestId, answer),

    checkSandbox: () => core.sandboxes.check(),
    changeSandbox: ({ sessionId, on }) => changeSandbox(core, sessionId, on),
    sandboxBoundary: (id) => listBoundary(core, id),
    allowBlocked: (request) => allowBlocked(core, request),

    async watch(id) {
      feed.watch(id);
      const { drafts } = store.tables;
      const [items, draft, comments] = await Promise.all([supervisor.items(id), drafts.get(id), drafts.comments(id)]);
      return { items, draft, comments };
    },
    setPace(ms) {
      feed.paceMs = ms;
    },
    unwatch: (id) => feed.unwatch(id),
    loadItems: ({ sessionId, from }) => supervisor.items(sessionId, from),
    loadWholeItem: ({ sessionId, seq }) => supervisor.wholeItem(sessionId, seq),
    saveDraft: ({ sessionId, text }) => store.tables.drafts.put(sessionId, text),
    completeFile: ({ sessionId, typed }) => core.files.find(sessionOf(sessionId).folder, typed),
    slashCommands: (id) => supervisor.runner(id)?.commands ?? [],
    recentPrompts: () => store.tables.items.recentPrompts(),

    openTerminalTab: (id) => core.terminals.openShell(sessionOf(id)),
    showTerminalTab: (id) => core.terminals.show(id),
    closeTerminalTab: (id) => core.terminals.closeTab(id),
    hideTerminal: (id) => core.terminals.hide(id),

    markSeen: (id) => supervisor.change(id, { attention: undefined }),
    renameSession: ({ sessionId, title }) => supervisor.change(sessionId, { title }),
    archiveSession: ({ sessionId, archived }) => archiveSession(core, sessionId, archived),
    deleteSession: (id) => deleteSession(core, id),
    async exportSession(id) {
      const file = await desktop.askWhereToSave(exportName(sessionOf(id)));
      if (file) await exportSession(core, id, file);
      return file;
    },
    search: ({ term, before }) => core.search.search(term, before),
    async findInSession({ sessionId, term }) {
      await supervisor.flush(sessionId);
      return store.reader.search.within(sessionId, term);
    },
    usageSince: (at) => store.tables.usage.since(at),

    taskDraft: async () => textSchema.catch('').parse(await store.tables.appState.get('task-draft')),
    saveTaskDraft: (draft) => store.tables.appState.put('task-draft', draft),
    taskOptions: async (repoPath) => core.sources.options(await requireKnownFolder(core, repoPath)),
    fetchBranches: async (repoPath) => core.sources.fetchBranches(await requireKnownFolder(core, repoPath)),
    createWorktree: async ({ repoPath, base, branch, fetch }) =>
      core.sources.newBranch(await requireKnownFolder(core, repoPath), base, branch, fetch),
    checkOutBranch: async ({ repoPath, fetch, ...branch }) =>
      core.sources.existingBranch(await requireKnownFolder(core, repoPath), branch, fetch),
    openPulls: async (repoPath) => core.worktreePulls.open(await requireKnownFolder(core, repoPath)),
    checkOutPull: async ({ repoPath, number }) =>
      core.worktreePulls.checkOut(await requireKnownFolder(core, repoPath), number),
    repoSetup: (request) => repoSetup(core, request),
    changeRepoSetup: (request) => changeRepoSetup(core, request),
    runCommand: ({ sessionId, kind, ...answers }) =>
      kind === 'run' ? core.commandTabs.run(sessionId, answers) : core.setUps.run(sessionId, answers.trust),
    skipSetUp: ({ sessionId, tell }) => core.setUps.skip(sessionId, tell),
    worktreeLeftovers: (path) => worktrees.leftovers(path),
    removeWorktree: ({ path, fingerprint }) => removeWorktree(core, path, fingerprint),

    checkpoints: (id) => store.tables.checkpoints.of(id),
    changes: ({ sessionId, view }) => core.reviews.changes(sessionOf(sessionId), view),
    fileDiff: ({ sessionId, ...file }) => core.reviews.diff(sessionOf(sessionId), file),
    fileText: ({ sessionId, ...file }) => core.reviews.text(sessionOf(sessionId), file),
    revert: (request) => revert(core, request),
    viewedFiles: async (id) => viewedFiles.catch({}).parse(await store.tables.appState.get(`viewed:${id}`)),
    saveViewedFiles: ({ sessionId, viewed }) => store.tables.appState.put(`viewed:${sessionId}`, viewed),
    saveComments: ({ sessionId, comments }) => store.tables.drafts.putComments(sessionId, comments),
    previewUndo: ({ sessionId, ...request }) => checkpoints.restores.preview(sessionOf(sessionId), request),
    undo: (request) => undo(core, request),
    checkpointsSize: () => checkpoints.size(),
    removeCheckpoints: () => checkpoints.forget(supervisor.all().flatMap(({ id, state }) => (isLive(state) ? [] : id))),

    branchStatus: (id) => branches.status(sessionOf(id).folder),
    async trustFilters(answer) {
      await store.commit((tx) => trustFilters(tx, answer));
    },
    async previewCommit(id) {
      const { folder } = sessionOf(id);
      const missingHooks = await worktrees.provideHooks(folder);
      const preview = await core.commits.preview(folder);
      return { ...preview, warnings: [...preview.warnings, ...missingHooks] };
    },
    ...shipActions(core, desktop),

    listRules: () => core.rules.list(),
    addRules: (refs) => core.rules.add(refs),
    suggestRules: () => suggestRules(core),
    previewRules: (refs) => previewRules(core, refs),
    revokeRule: (ref) => core.rules.revoke(ref),
    importableRules: () => importableRules(core),
    async explain({ command, repoPath, mode }) {
      const { sandboxes, policy } = core;
      if (!settings.values.sandbox.enabled || sandboxes.status.state !== 'ready')
        return policy.explain(command, repoPath, mode);
      const boundary = await sandboxes.boundaryFor({ id: 'explain', repoPath, folder: repoPath });
      return policy.explain(command, repoPath, mode, { boundary, outsideRunning: false });
    },
    auditRows: ({ filter, before }) => store.reader.audit.rows(filter, before),
    auditEntry: (id) => store.reader.audit.entry(id),
    async exportAudit({ filter, format }) {
      const file = await desktop.askWhereToSave(`gatehouse-audit.${format}`);
      return file ? { file, count: await exportAudit(store, filter, format, file) } : undefined;
    },

    setToken: ({ destination, token }) => sharing.setToken(destination, token),
    removeToken: (destination) => sharing.setToken(destination, ''),
    testRelay: () => sharing.testRelay(),
    deliverNow: () => sharing.tryNow(),
    abandonBacklog: (destination) => sharing.abandon(destination),
    poisonedRecords: () => store.tables.outbox.poisoned(),
    settlePoisoned: ({ seq, how }) => sharing.settlePoisoned(seq, how),

    changeSetting: ({ key, value }) => settings.change(key, value),
    openSettingsFile: () => openSettingsFile(core, desktop),
  };
}
