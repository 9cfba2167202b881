// Starts a repository's set-up and Run commands for a session.
import { isLive, type Session } from '../../shared/session.ts';
import type { CommandKind } from '../../shared/task.ts';
import { projectPlaceOf } from '../repo/project-place.ts';
import { wantsSandbox } from '../sandbox/containment.ts';
import { invokeWithToast } from '../state/api.ts';
import { openDialog } from '../state/dialogs.ts';
import { resume, runWithConfirmations } from './launch.ts';

export const editCommands = (session: Session): void => openDialog({ kind: 'repoSetup', ...projectPlaceOf(session) });

/** If the repository has no such command, the person is asked for one. */
export async function runProjectCommand(session: Session, kind: CommandKind): Promise<void> {
  // The sandbox exists only while its agent runs, and a task that waits needs the agent too.
  const needsAgent = wantsSandbox(session) || kind === 'setup';
  if (needsAgent && !isLive(session.state) && !(await resume(session.id))) return;
  if ((await runWithConfirmations({ sessionId: session.id, kind })) === 'none') editCommands(session);
}

export async function skipSetUp({ id, state, setUp }: Session, tell: boolean): Promise<void> {
  if ((tell || setUp?.task) && !isLive(state) && !(await resume(id))) return;
  await invokeWithToast('skipSetUp', { sessionId: id, tell });
}
