import type { Input } from '../../shared/contract.ts';
import type { Image } from '../../shared/inputs.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { resume } from '../launch/launch.ts';
import { releaseHeld } from '../requests/attention.ts';
import { invokeWithToast } from '../state/api.ts';
import { editDraft } from './drafts.ts';
import { editImages } from './images.ts';

/** A message goes to the agent now, or waits for the end of the turn. */
export type Delivery = 'send' | 'queueMessage';

/**
 * Sends a message, and resumes the session first if it has ended. The person can cancel a resume, so `onSending` is
 * called only after that step.
 */
export async function sendMessage(
  { id: sessionId, state }: Session,
  message: Omit<Input<'send'>, 'sessionId'>,
  onSending?: () => void,
  delivery: Delivery = 'send',
): Promise<boolean> {
  if (!isLive(state) && !(await resume(sessionId))) return false;
  onSending?.();
  const { ok } = await invokeWithToast(delivery, { sessionId, ...message });
  // Main clears the stored draft on send. Save ours again, since the person may have typed more by now.
  editDraft(sessionId, (draft) => draft);
  releaseHeld(sessionId);
  return ok;
}

/** Sends what is in the composer and clears it. If sending fails, the text and the images are put back. */
export async function sendDraft(session: Session, text: string, images: Image[], delivery?: Delivery): Promise<void> {
  let cleared = false;
  const clear = (): void => {
    cleared = true;
    editDraft(session.id, (draft) => (draft.startsWith(text) ? draft.slice(text.length) : draft));
    editImages(session.id, (all) => all.filter((image) => !images.includes(image)));
  };
  const sent = await sendMessage(session, { text, images: images.length > 0 ? images : undefined }, clear, delivery);
  if (sent || !cleared) return;
  editDraft(session.id, (draft) => text + draft);
  editImages(session.id, (all) => [...images, ...all]);
}
