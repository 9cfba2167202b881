import { create } from 'zustand';
import type { Checkpoint } from '../../shared/changes.ts';
import { invokeWithToast } from '../state/api.ts';
import { setPanes } from '../state/app.ts';

interface Changes {
  sessionId?: string;
  checkpoints: Checkpoint[];
  /** The checkpoint whose changes are shown. Absent for all of them. */
  scope?: string;
}

/** The checkpoints of the session on screen. */
export const useChanges = create<Changes>(() => ({ checkpoints: [] }));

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

export const nameOfCheckpoint = ({ kind, label }: Checkpoint): string =>
  kind === 'turn' ? label : `Undo of: ${label}`;
