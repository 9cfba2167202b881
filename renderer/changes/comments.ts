import { create } from 'zustand';
import type { LineComment } from '../../shared/changes.ts';
import { act } from '../state/api.ts';

const NONE: LineComment[] = [];
const useAll = create<Record<string, LineComment[] | undefined>>(() => ({}));

/** Comments on a session's changes that have not been sent. */
export const useComments = (sessionId: string): LineComment[] => useAll((all) => all[sessionId]) ?? NONE;

export function editComments(sessionId: string, edit: (comments: LineComment[]) => LineComment[]): void {
  const comments = edit(useAll.getState()[sessionId] ?? NONE);
  useAll.setState({ [sessionId]: comments });
  act('saveComments', { sessionId, comments });
}

export function restoreComments(sessionId: string, stored: LineComment[]): void {
  useAll.setState((all) => ({ [sessionId]: all[sessionId] ?? stored.filter(({ text }) => text) }));
}

export const isAt = (a: Omit<LineComment, 'text'>, b: Omit<LineComment, 'text'>): boolean =>
  a.path === b.path && a.side === b.side && a.line === b.line && a.code === b.code;

export function commentsAsMessage(comments: LineComment[]): string {
  const each = comments.map(
    ({ path, side, line, code, text }) =>
      `${path}:${line}${side === 'old' ? ' (a removed line)' : ''}\n> ${code.trim()}\n${text.trim()}`,
  );
  return ['Comments on your changes:', ...each].join('\n\n');
}
