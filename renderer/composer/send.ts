import type { Input } from '../../shared/contract.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { resume } from '../launch/launch.ts';
import { releaseHeld } from '../requests/attention.ts';
import { invokeWithToast } from '../state/api.ts';
import { editDraft } from './drafts.ts';

/** Resumes the session if need be. `onItsWay` is called once that has worked, since resuming can stop to ask a question. */
export async function sendMessage(
  { id: sessionId, state }: Session,
  message: Omit<Input<'send'>, 'sessionId'>,
  onSending?: () => void,
): Promise<boolean> {
  if (!isLive(state) && !(await resume(sessionId))) return false;
  onSending?.();
  const { ok } = await invokeWithToast('send', { sessionId, ...message });
  // Main has emptied the stored draft, which may hold something else by now.
  editDraft(sessionId, (draft) => draft);
  releaseHeld(sessionId);
  return ok;
}
