import { isLive, type Session } from '../../shared/session.ts';
import { fireAndForget, invokeWithToast } from '../state/api.ts';
import { closeDialog, openDialog } from '../state/dialogs.ts';
import { type SandboxFields, wantsSandbox } from './containment.ts';

/** Flips a session's switch. It asks first if that restarts the agent, which taking back a pending change does not. */
export function toggleSandbox(session: SandboxFields & Pick<Session, 'id'>): void {
  const { id: sessionId, state, sandboxNext } = session;
  const on = !wantsSandbox(session);
  if (isLive(state) && sandboxNext === undefined) return openDialog({ kind: 'switchSandbox', sessionId, on });
  closeDialog();
  fireAndForget('changeSandbox', { sessionId, on });
}

/** Switches the sandbox on for this session and, if that works, for new ones. */
export async function adoptSandbox(sessionId: string): Promise<void> {
  const { ok } = await invokeWithToast('changeSandbox', { sessionId, on: true });
  if (ok) fireAndForget('changeSetting', { key: ['sandbox', 'enabled'], value: true });
}
