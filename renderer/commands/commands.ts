import type { Opener } from '../../shared/changes.ts';
import type { CommandId } from '../../shared/commands.ts';
import { needsOf } from '../../shared/needs.ts';
import { isBusy, isLive, type Session } from '../../shared/session.ts';
import { isOpen } from '../../shared/ship.ts';
import { worktreeHolding } from '../../shared/task.ts';
import { useChanges } from '../changes/changes.ts';
import { focusComposer } from '../composer/focus.ts';
import { launch, launchDemo, resume } from '../launch/launch.ts';
import { runProjectCommand } from '../launch/project-commands.ts';
import { projectPlaceOf } from '../repo/project-place.ts';
import { goToNeed, useAttention } from '../requests/attention.ts';
import { openFindBar } from '../search/find.ts';
import { fetchRemotes, startSync } from '../ship/sync.ts';
import { fireAndForget, invokeWithToast } from '../state/api.ts';
import { navigate, setPanes, shownSession, useApp } from '../state/app.ts';
import { openDialog, type SessionDialog } from '../state/dialogs.ts';
import { isDialogOpen } from '../state/mounted-dialogs.ts';
import { showNotice } from '../state/toasts.ts';
import { reachTerminal } from '../terminal/panels.ts';

/** A command that does not apply at the moment is absent, or `false`. */
type CommandHandlers = Partial<Record<CommandId, (() => unknown) | false>>;

/** Goes to the entry after the request on screen. If none is open, the current session's requests come first. */
function goToNextNeed(): void {
  const { sessions, requests } = useApp.getState();
  const needs = needsOf(sessions, requests);
  const current = needs.findIndex(({ key }) => key === useAttention.getState().selectedId && isDialogOpen('request'));
  const own = needs.find(({ kind, session }) => kind === 'request' && session.id === shownSession()?.id);
  // News of a pull request stays once it has been seen, so it is stepped over.
  const seen = needs.findIndex(({ kind, session }) => kind === 'pull' && session.id === shownSession()?.id);
  const first = needs[0]?.kind === 'request' ? needs[0] : needs[(seen + 1) % needs.length];
  const next = current >= 0 ? needs[(current + 1) % needs.length] : (own ?? first);
  if (next) goToNeed(next);
  else showNotice('Nothing is waiting.');
}

async function exportToFile(method: 'exportSession' | 'exportDiagnostics', id?: string): Promise<void> {
  const result = await invokeWithToast(method, id);
  if (result.ok && result.value) showNotice(`Saved ${result.value}`);
}

async function archiveSession(sessionId: string): Promise<void> {
  const { ok } = await invokeWithToast('archiveSession', { sessionId, archived: true });
  if (ok && shownSession()?.id === sessionId) navigate({ kind: 'home' });
}

function folderCommands(repoPath: string, folder: string): CommandHandlers {
  const open = (opener: Opener) => () => fireAndForget('openIn', { opener, folder });
  return {
    launch: () => launch({ repoPath }),
    newTask: () => openDialog({ kind: 'task', repoPath }),
    repoSetup: () => openDialog({ kind: 'repoSetup', ...projectPlaceOf({ repoPath, folder }) }),
    openEditor: open('editor'),
    openTerminal: open('terminal'),
    openFiles: open('files'),
  };
}

function sessionCommands(session: Session): CommandHandlers {
  const { id: sessionId, repoPath, folder, state, archived, pull } = session;
  const { panes, worktrees, agents } = useApp.getState();
  const dialog = (kind: SessionDialog) => () => openDialog({ kind, sessionId });
  const checkpoint = useChanges.getState().checkpoints.findLast(({ kind }) => kind === 'turn');
  return {
    ...folderCommands(repoPath, folder),
    changes: () => setPanes({ changes: !panes.changes }),
    terminal: () => reachTerminal(sessionId),
    compose: focusComposer,
    find: () => openFindBar(sessionId),
    interrupt: isBusy(state) && (() => fireAndForget('interrupt', sessionId)),
    stop: isLive(state) && (() => fireAndForget('stop', sessionId)),
    resume: !isLive(state) && (() => resume(sessionId)),
    run: () => runProjectCommand(session, 'run'),
    setUp: () => runProjectCommand(session, 'setup'),
    undoTurn: checkpoint && (() => openDialog({ kind: 'undo', sessionId, checkpoint })),
    commit: dialog('commit'),
    push: () => startSync(sessionId, 'push'),
    pull: () => startSync(sessionId, 'pull'),
    fetch: () => fetchRemotes(sessionId),
    update: () => startSync(sessionId, 'update'),
    merge: worktreeHolding(worktrees, folder) && dialog('merge'),
    pullRequest: dialog(isOpen(pull) ? 'pullDetails' : 'pullRequest'),
    continueWith: dialog('continueWith'),
    toTerminal:
      agents.some(({ id, capabilities }) => id === session.agentId && capabilities.resumesAs) && dialog('toTerminal'),
    sessionAudit: () => navigate({ kind: 'audit', sessionId }),
    rename: dialog('rename'),
    export: () => exportToFile('exportSession', sessionId),
    archive: !archived && (() => archiveSession(sessionId)),
    unarchive: archived && (() => fireAndForget('archiveSession', { sessionId, archived: false })),
    delete: dialog('delete'),
  };
}

export function availableCommands(): CommandHandlers {
  const { view, panes, repos } = useApp.getState();
  const session = shownSession();
  return {
    newTask: repos.values().some(({ origin }) => origin !== 'demo') && (() => openDialog({ kind: 'task' })),
    addFolders: () => fireAndForget('chooseFolders'),
    rescan: () => fireAndForget('rescan'),
    sidebar: () => setPanes({ sidebar: !panes.sidebar }),
    palette: () => openDialog({ kind: 'palette' }),
    search: () => openDialog({ kind: 'search' }),
    shortcuts: () => openDialog({ kind: 'shortcuts' }),
    nextNeed: goToNextNeed,
    overview: () => navigate({ kind: 'home' }),
    settings: () => navigate({ kind: 'settings' }),
    rules: () => navigate({ kind: 'rules' }),
    audit: () => navigate({ kind: 'audit' }),
    usage: () => navigate({ kind: 'usage' }),
    sharing: () => navigate({ kind: 'sharing' }),
    demo: launchDemo,
    diagnostics: () => exportToFile('exportDiagnostics'),
    ...(session ? sessionCommands(session) : view.kind === 'repo' && folderCommands(view.path, view.path)),
  };
}

export function runCommand(id: CommandId): void {
  const handler = availableCommands()[id];
  if (handler) handler();
  else
    showNotice(shownSession() ? 'That does not apply to this session now.' : 'Open a repository or a session first.');
}
