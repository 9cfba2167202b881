import { create } from 'zustand';
import type { Checkpoint, Worktree } from '../../shared/changes.ts';
import type { Mode } from '../../shared/session.ts';

export type SessionDialog = 'commit' | 'merge' | 'pullRequest' | 'continueWith' | 'rename' | 'delete' | 'boundary';

type DialogRequest =
  | { kind: 'palette' | 'search' | 'shortcuts' | 'removeCheckpoints' }
  | { kind: SessionDialog; sessionId: string }
  | { kind: 'switchSandbox'; sessionId: string; on: boolean }
  | { kind: 'undo'; sessionId: string; checkpoint: Checkpoint }
  | { kind: 'newWorktree'; repoPath: string; mode?: Mode; sandbox?: boolean }
  | { kind: 'removeWorktree'; worktree: Worktree };

export const useDialog = create<{ open?: DialogRequest }>(() => ({}));

export const openDialog = (open: DialogRequest): void => useDialog.setState({ open });
export const closeDialog = (): void => useDialog.setState({ open: undefined });
