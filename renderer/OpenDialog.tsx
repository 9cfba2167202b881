import type { ReactNode } from 'react';
import { CommitDialog } from './changes/CommitDialog.tsx';
import { MergeDialog } from './changes/MergeDialog.tsx';
import { PullRequestDialog } from './changes/PullRequestDialog.tsx';
import { UndoDialog } from './changes/UndoDialog.tsx';
import { Palette } from './commands/Palette.tsx';
import { Shortcuts } from './commands/Shortcuts.tsx';
import { RepoSetupDialog } from './repo/RepoSetupDialog.tsx';
import { BoundaryDialog } from './sandbox/BoundaryDialog.tsx';
import { SwitchDialog } from './sandbox/SwitchDialog.tsx';
import { ContinueDialog } from './session/ContinueDialog.tsx';
import { DeleteDialog } from './session/DeleteDialog.tsx';
import { EditMessageDialog } from './session/EditMessageDialog.tsx';
import { ForkDialog } from './session/ForkDialog.tsx';
import { RenameDialog } from './session/RenameDialog.tsx';
import { ToTerminalDialog } from './session/ToTerminalDialog.tsx';
import { RemoveCheckpointsDialog } from './settings/CheckpointSettings.tsx';
import { CleanUpDialog } from './ship/CleanUpDialog.tsx';
import { ConflictDialog } from './ship/ConflictDialog.tsx';
import { PullDialog } from './ship/PullDialog.tsx';
import { SyncDialog } from './ship/SyncDialog.tsx';
import { useApp } from './state/app.ts';
import { useDialog } from './state/dialogs.ts';
import { TaskDialog } from './task/TaskDialog.tsx';
import { RemoveWorktreeDialog } from './worktrees/RemoveWorktreeDialog.tsx';

const SESSION_DIALOGS = {
  merge: MergeDialog,
  pullRequest: PullRequestDialog,
  pullDetails: PullDialog,
  cleanUp: CleanUpDialog,
  continueWith: ContinueDialog,
  toTerminal: ToTerminalDialog,
  rename: RenameDialog,
  delete: DeleteDialog,
  boundary: BoundaryDialog,
};

/** The dialog that the person has opened. */
export function OpenDialog(): ReactNode {
  const { open } = useDialog();
  const session = useApp((app) => (open && 'sessionId' in open ? app.sessions.get(open.sessionId) : undefined));
  if (!open) return null;
  switch (open.kind) {
    case 'palette':
    case 'search':
      return <Palette key={open.kind} transcriptsOnly={open.kind === 'search'} />;
    case 'shortcuts':
      return <Shortcuts />;
    case 'task':
      return <TaskDialog {...open} />;
    case 'repoSetup':
      return <RepoSetupDialog {...open} />;
    case 'removeWorktree':
      return <RemoveWorktreeDialog worktree={open.worktree} />;
    case 'removeCheckpoints':
      return <RemoveCheckpointsDialog />;
    case 'undo':
      return <UndoDialog {...open} />;
    case 'editMessage':
      return session && <EditMessageDialog session={session} seq={open.seq} />;
    case 'fork':
      return session && <ForkDialog session={session} seq={open.seq} />;
    case 'commit':
      return session && <CommitDialog session={session} only={open.only} part={open.part} />;
    case 'sync':
      return session && <SyncDialog key={open.step} session={session} step={open.step} refusal={open.refusal} />;
    case 'conflict':
      return session && <ConflictDialog session={session} conflict={open.conflict} />;
    case 'switchSandbox':
      return session && <SwitchDialog session={session} on={open.on} />;
    default: {
      const Shown = SESSION_DIALOGS[open.kind];
      return session && <Shown session={session} />;
    }
  }
}
