import { create } from 'zustand';
import type { Checkpoint } from '../../shared/changes.ts';
import { invokeWithToast } from '../state/api.ts';
import { setPanes } from '../state/app.ts';

interface Changes {
  sessionId?: string;
  checkpoints: Checkpoint[];
  /** The view that the person has chosen: a `WholeView`, or a checkpoint's id. */
  scope?: string;
  /** Counts the actions after which a view may differ though no checkpoint was taken. */
  revision: number;
}

/** The checkpoints of the session on screen. */
export const useChanges = create<Changes>(() => ({ checkpoints: [], revision: 0 }));

export const refreshChanges = (): void => useChanges.setState(({ revision }) => ({ revision: revision + 1 }));

export async function loadCheckpoints(sessionId: string): Promise<void> {
  const shown = (): boolean => useChanges.getState().sessionId === sessionId;
  if (!shown()) return;
  const result = await invokeWithToast('checkpoints', sessionId);
  if (result.ok && shown()) useChanges.setState({ checkpoints: result.value });
}

export function watchChanges(sessionId: string): void {
  useChanges.setState({ sessionId, checkpoints: [], scope: undefined });
  void loadCheckpoints(sessionId);
}

export function showChanges(scope: string): void {
  useChanges.setState({ scope });
  setPanes({ changes: true });
}

export function nameOfCheckpoint({ kind, label, reverted }: Checkpoint): string {
  if (kind === 'turn') return label;
  return reverted ? `Revert in ${label}` : `Undo of: ${label}`;
}
