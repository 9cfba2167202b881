import { create } from 'zustand';
import type { Need } from '../../shared/needs.ts';
import type { FieldValues } from '../../shared/question.ts';
import type { PendingRequest } from '../../shared/request.ts';
import { act } from '../state/api.ts';
import { go, useApp } from '../state/app.ts';
import { isDialogOpen, isInsideDialog } from '../state/mounted-dialogs.ts';

/** `held`: it arrived while the person was typing, or in another dialog. `later`: the person put it off. */
type Postponement = 'held' | 'later';

export interface AnswerDraft {
  reason?: string;
  values?: FieldValues;
  rules?: string;
  everywhere?: boolean;
}

interface Attention {
  postponed: Record<string, Postponement | undefined>;
  /** The request to show first, when the person has chosen one. */
  chosen?: string;
  /** What has been typed into each request, which outlasts closing its dialog. */
  drafts: Record<string, AnswerDraft | undefined>;
}

export const useAttention = create<Attention>(() => ({ postponed: {}, drafts: {} }));

const requestsOf = (sessionId: string): PendingRequest[] =>
  useApp.getState().requests.filter((request) => request.sessionId === sessionId);

function isTyping(): boolean {
  const field = document.activeElement;
  const isField = field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement;
  return isField && field.value !== '' && !isInsideDialog(field, 'request');
}

function mark(requests: PendingRequest[], how: Postponement | undefined): void {
  useAttention.setState(({ postponed }) => ({
    postponed: { ...postponed, ...Object.fromEntries(requests.map(({ id }) => [id, how])) },
  }));
}

export function requestArrived(request: PendingRequest): void {
  const { view } = useApp.getState();
  if (view.kind !== 'session' || view.id !== request.sessionId) return;
  if (isTyping() || isDialogOpen('form', 'other')) mark([request], 'held');
}

export function requestLeft(id: string): void {
  const without = <T>(record: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(record).filter(([key]) => key !== id));
  useAttention.setState(({ postponed, drafts }) => ({ postponed: without(postponed), drafts: without(drafts) }));
}

export const postpone = (sessionId: string, how: Postponement): void => mark(requestsOf(sessionId), how);

/** The draft has been sent, so what waited for it can be shown. */
export function releaseHeld(sessionId: string): void {
  const { postponed } = useAttention.getState();
  if (!isTyping())
    mark(
      requestsOf(sessionId).filter(({ id }) => postponed[id] === 'held'),
      undefined,
    );
}

export function review({ id, sessionId }: PendingRequest): void {
  mark(requestsOf(sessionId), undefined);
  useAttention.setState({ chosen: id });
  go({ kind: 'session', id: sessionId });
}

export function attendTo(need: Need): void {
  if (need.kind === 'request') return review(need.request);
  go({ kind: 'session', id: need.session.id });
  act('markSeen', need.session.id);
}

export function editAnswer(id: string, change: AnswerDraft): void {
  useAttention.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: { ...drafts[id], ...change } } }));
}
