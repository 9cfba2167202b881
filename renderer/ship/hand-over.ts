import { isLive, type Session } from '../../shared/session.ts';
import type { Conflict } from '../../shared/ship.ts';
import { resume } from '../launch/launch.ts';
import { invokeWithToast } from '../state/api.ts';
import { showNotice } from '../state/toasts.ts';

/** A session that has ended is resumed, which the person can cancel. */
const isListening = async ({ id, state }: Session): Promise<boolean> => isLive(state) || resume(id);

/** Sends these failed checks and comments to the agent: by default, all that are new. False if it was not done. */
export async function sendNews(session: Session, keys = session.pull?.news?.keys ?? []): Promise<boolean> {
  if (!(await isListening(session))) return false;
  const { ok } = await invokeWithToast('settlePullNews', { sessionId: session.id, keys, send: true });
  if (ok) showNotice('Sent to the agent.');
  return ok;
}

export const dismissNews = ({ id, pull }: Session): Promise<unknown> =>
  invokeWithToast('settlePullNews', { sessionId: id, keys: pull?.news?.keys ?? [], send: false });

/** Without a `conflict`, those that are in the session's folder. */
export async function sendConflict(session: Session, conflict?: Conflict): Promise<boolean> {
  if (!(await isListening(session))) return false;
  return (await invokeWithToast('handOverConflict', { sessionId: session.id, files: [], ...conflict })).ok;
}
