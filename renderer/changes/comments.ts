import { create } from 'zustand';
import type { LineComment } from '../../shared/changes.ts';
import type { Session } from '../../shared/session.ts';
import { sendMessage } from '../composer/send.ts';
import { projectPlaceOf } from '../repo/project-place.ts';
import { fireAndForget } from '../state/api.ts';

const NONE: LineComment[] = [];
const useCommentsBySession = create<Record<string, LineComment[] | undefined>>(() => ({}));

/** Comments on a session's changes that have not been sent. */
export const useComments = (sessionId: string): LineComment[] => useCommentsBySession((all) => all[sessionId]) ?? NONE;

export function editComments(sessionId: string, edit: (comments: LineComment[]) => LineComment[]): void {
  const comments = edit(useCommentsBySession.getState()[sessionId] ?? NONE);
  useCommentsBySession.setState({ [sessionId]: comments });
  fireAndForget('saveComments', { sessionId, comments });
}

export function restoreComments(sessionId: string, stored: LineComment[]): void {
  useCommentsBySession.setState((all) => ({ [sessionId]: all[sessionId] ?? stored.filter(({ text }) => text) }));
}

export const isSameLine = (a: Omit<LineComment, 'text'>, b: Omit<LineComment, 'text'>): boolean =>
  a.path === b.path && a.side === b.side && a.line === b.line && a.code === b.code;

function commentsAsMessage(session: Session, comments: LineComment[]): string {
  // A path in Changes starts at the top, where an agent in a sub-folder would not look.
  const { checkout, subfolder } = projectPlaceOf(session);
  const each = comments.map(
    ({ path, side, line, code, text }) =>
      `${subfolder ? `${checkout}/` : ''}${path}:${line}${side === 'old' ? ' (a removed line)' : ''}\n> ${code.trim()}\n${text.trim()}`,
  );
  return ['Comments on your changes:', ...each].join('\n\n');
}

/** Sends the comments as one message and clears them. If sending fails, they are put back. */
export async function sendComments(session: Session, comments: LineComment[]): Promise<void> {
  editComments(session.id, () => []);
  const sent = await sendMessage(session, { text: commentsAsMessage(session, comments), literal: true });
  if (!sent) editComments(session.id, (addedSince) => [...comments, ...addedSince]);
}
