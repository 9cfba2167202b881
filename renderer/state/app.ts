import { create } from 'zustand';
import type { AgentStatus } from '../../shared/agent.ts';
import type { Worktree } from '../../shared/changes.ts';
import type { Snapshot } from '../../shared/contract.ts';
import type { Panes, View } from '../../shared/inputs.ts';
import type { Repo } from '../../shared/repo.ts';
import type { Session } from '../../shared/session.ts';
import { worktreeHolding } from '../../shared/task.ts';
import { baseName } from '../ui/format.ts';
import { fireAndForget } from './api.ts';

export interface AppState extends Omit<Snapshot, 'repos' | 'sessions' | 'problems'> {
  repos: Map<string, Repo>;
  sessions: Map<string, Session>;
}

/** A copy of main's state. `connect` fills it before anything is drawn. */
export const useApp = create<AppState>(() => ({}) as AppState);

export function navigate(view: View): void {
  useApp.setState({ view });
  fireAndForget('saveView', view);
}

export const useAgent = (id: string): AgentStatus | undefined =>
  useApp((app) => app.agents.find((agent) => agent.id === id));

export const useAgentName = (id: string): string => useAgent(id)?.name ?? id;

export const useWorktree = (folder: string): Worktree | undefined =>
  useApp((app) => worktreeHolding(app.worktrees, folder));

/** In a bare layout, this is not the name of the folder. */
export const repoName = (path: string): string => useApp.getState().repos.get(path)?.name ?? baseName(path);

export const useRepoName = (path: string): string => useApp(() => repoName(path));

/** Without `save` the change lasts until the next reload, which suits each step of a drag. */
export function setPanes(change: Partial<Panes>, save = true): void {
  const panes = { ...useApp.getState().panes, ...change };
  useApp.setState({ panes });
  if (save) fireAndForget('savePanes', panes);
}

export function shownSession(): Session | undefined {
  const { view, sessions } = useApp.getState();
  return view.kind === 'session' ? sessions.get(view.id) : undefined;
}
