import type { Session } from '../../shared/session.ts';
import { worktreeHolding } from '../../shared/task.ts';
import { useApp } from '../state/app.ts';
import { fromFolder } from '../ui/format.ts';

export interface ProjectPlace {
  repoPath: string;
  /** The repository's own folder, or a worktree. */
  checkout: string;
  subfolder?: string;
}

export function projectPlaceOf({ repoPath, folder }: Pick<Session, 'repoPath' | 'folder'>): ProjectPlace {
  const checkout = worktreeHolding(useApp.getState().worktrees, folder)?.path ?? repoPath;
  const route = fromFolder(folder, checkout);
  return { repoPath, checkout, subfolder: route === folder ? undefined : route };
}
