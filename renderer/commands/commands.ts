import type { Opener } from '../../shared/changes.ts';
import type { CommandId } from '../../shared/commands.ts';
import { needsOf } from '../../shared/needs.ts';
import { isBusy, isLive, type Session } from '../../shared/session.ts';
import { useChanges } from '../changes/changes.ts';
import { focusComposer } from '../composer/focus.ts';
import { launch, launchDemo, resume } from '../launch/launch.ts';
import { attendTo, useAttention } from '../requests/attention.ts';
import { startFinding } from '../search/find.ts';
import { act, call } from '../state/api.ts';
import { go, setPanes, shownSession, useApp } from '../state/app.ts';
import { openDialog, type SessionDialog } from '../state/dialogs.ts';
import { isDialogOpen } from '../state/mounted-dialogs.ts';
import { showNews } from '../state/problems.ts';

/** A command that cannot be run here and now has no action. */
type Actions = Partial<Record<CommandId, (() => unknown) | false>>;

/** With a request on screen, the one after it. Else this session's own come first. */
function nextNeed(): void {
  const { sessions, requests } = useApp.getState();
  const needs = needsOf(sessions, requests);
  const current = needs.findIndex(({ key }) => key === useAttention.getState().chosen && isDialogOpen('request'));
  const own = needs.find(({ kind, session }) => kind === 'request' && session.id === shownSession()?.id);
  const next = current >= 0 ? needs[(current + 1) % needs.length] : (own ?? needs[0]);
  if (next) attendTo(next);
  else showNews('Nothing is waiting.');
}

async function push(id: string): Promise<void> {
  showNews('Pushing…');
  const result = await call('push', id);
  showNews(result.ok ? `Pushed to ${result.value}.` : '');
}

async function save(method: 'exportSession' | 'exportDiagnostics', id?: string): Promise<void> {
  const result = await call(method, id);
  if (result.ok && result.value) showNews(`Saved ${result.value}`);
}

function inFolder(repoPath: string, folder: string): Actions {
  const open = (opener: Opener) => () => act('openIn', { opener, folder });
  return {
    launch: () => launch({ repoPath }),
    launchInWorktree: () => openDialog({ kind: 'newWorktree', repoPath }),
    openEditor: open('editor'),
    openTerminal: open('terminal'),
    openFiles: open('files'),
  };
}

function inSession({ id: sessionId, repoPath, folder, state, archived }: Session): Actions {
  const { panes, worktrees } = useApp.getState();
  const dialog = (kind: SessionDialog) => () => openDialog({ kind, sessionId });
  const checkpoint = useChanges.getState().checkpoints.findLast(({ kind }) => kind === 'turn');
  return {
    ...inFolder(repoPath, folder),
    changes: () => setPanes({ changes: !panes.changes }),
    compose: focusComposer,
    find: () => startFinding(sessionId),
    interrupt: isBusy(state) && (() => act('interrupt', sessionId)),
    stop: isLive(state) && (() => act('stop', sessionId)),
    resume: !isLive(state) && (() => resume(sessionId)),
    undoTurn: checkpoint && (() => openDialog({ kind: 'undo', sessionId, checkpoint })),
    commit: dialog('commit'),
    push: () => push(sessionId),
    merge: worktrees.some(({ path }) => path === folder) && dialog('merge'),
    pullRequest: dialog('pullRequest'),
    continueWith: dialog('continueWith'),
    sessionAudit: () => go({ kind: 'audit', sessionId }),
    rename: dialog('rename'),
    export: () => save('exportSession', sessionId),
    archive:
      !archived &&
      (() =>
        call('archiveSession', { sessionId, archived: true }).then(
          ({ ok }) => ok && shownSession()?.id === sessionId && go({ kind: 'home' }),
        )),
    unarchive: archived && (() => act('archiveSession', { sessionId, archived: false })),
    delete: dialog('delete'),
  };
}

export function actions(): Actions {
  const { view, panes } = useApp.getState();
  const session = shownSession();
  return {
    addFolders: () => act('chooseFolders'),
    rescan: () => act('rescan'),
    sidebar: () => setPanes({ sidebar: !panes.sidebar }),
    palette: () => openDialog({ kind: 'palette' }),
    search: () => openDialog({ kind: 'search' }),
    shortcuts: () => openDialog({ kind: 'shortcuts' }),
    nextNeed,
    overview: () => go({ kind: 'home' }),
    settings: () => go({ kind: 'settings' }),
    rules: () => go({ kind: 'rules' }),
    audit: () => go({ kind: 'audit' }),
    usage: () => go({ kind: 'usage' }),
    sharing: () => go({ kind: 'sharing' }),
    demo: launchDemo,
    diagnostics: () => save('exportDiagnostics'),
    ...(session ? inSession(session) : view.kind === 'repo' && inFolder(view.path, view.path)),
  };
}

export function runCommand(id: CommandId): void {
  const action = actions()[id];
  if (action) action();
  else showNews(shownSession() ? 'That does not apply to this session now.' : 'Open a repository or a session first.');
}
