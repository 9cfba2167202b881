import { create } from 'zustand';
import type { Checkpoint, CommitPart, Worktree } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Mode } from '../../shared/session.ts';
import type { Conflict, Sync } from '../../shared/ship.ts';

export type SessionDialog =
  | 'commit'
  | 'merge'
  | 'pullRequest'
  | 'pullDetails'
  | 'cleanUp'
  | 'continueWith'
  | 'toTerminal'
  | 'rename'
  | 'delete'
  | 'boundary';

/** `only` are the paths that start out ticked. With a `part`, its hunk is all that can be committed. */
export interface CommitChoice {
  only?: string[];
  part?: CommitPart;
}

type DialogRequest =
  | { kind: 'palette' | 'search' | 'shortcuts' | 'removeCheckpoints' }
  | { kind: Exclude<SessionDialog, 'commit'>; sessionId: string }
  | ({ kind: 'commit'; sessionId: string } & CommitChoice)
  | { kind: 'sync'; sessionId: string; step: Sync; refusal?: Problem }
  | { kind: 'conflict'; sessionId: string; conflict: Conflict }
  | { kind: 'switchSandbox'; sessionId: string; on: boolean }
  | { kind: 'undo'; sessionId: string; checkpoint: Checkpoint }
  | { kind: 'editMessage' | 'fork'; sessionId: string; seq: number }
  | { kind: 'task'; repoPath?: string; mode?: Mode; sandbox?: boolean; planning?: boolean }
  | { kind: 'repoSetup'; repoPath: string; checkout: string; subfolder?: string }
  | { kind: 'removeWorktree'; worktree: Worktree };

export const useDialog = create<{ open?: DialogRequest }>(() => ({}));

export const openDialog = (open: DialogRequest): void => useDialog.setState({ open });
export const closeDialog = (): void => useDialog.setState({ open: undefined });
