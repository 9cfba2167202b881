import { create } from 'zustand';
import type { Need } from '../../shared/needs.ts';
import type { FieldValues } from '../../shared/question.ts';
import type { PendingRequest } from '../../shared/request.ts';
import { fireAndForget } from '../state/api.ts';
import { navigate, useApp } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { isDialogOpen, isInsideDialog } from '../state/mounted-dialogs.ts';
import { terminalHasKeyboard } from '../terminal/panels.ts';

/** `held`: it arrived while the person was typing, or in another dialog. `later`: the person put it off. */
type Postponement = 'held' | 'later';

export interface AnswerDraft {
  reason?: string;
  values?: FieldValues;
  rules?: string;
  everywhere?: boolean;
  editingRules?: boolean;
}

interface Attention {
  postponed: Record<string, Postponement | undefined>;
  /** The request to show first, when the person has chosen one. */
  selectedId?: string;
  /** What has been typed into each request's dialog. It is kept when the dialog closes. */
  drafts: Record<string, AnswerDraft | undefined>;
}

export const useAttention = create<Attention>(() => ({ postponed: {}, drafts: {} }));

const requestsOf = (sessionId: string): PendingRequest[] =>
  useApp.getState().requests.filter((request) => request.sessionId === sessionId);

function isTyping(): boolean {
  // There is no telling whether a line has been begun in a terminal, and Ctrl D there must never deny a call.
  if (terminalHasKeyboard()) return true;
  const field = document.activeElement;
  const isField = field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement;
  return isField && field.value !== '' && !isInsideDialog(field, 'request');
}

function setPostponement(requests: PendingRequest[], how: Postponement | undefined): void {
  useAttention.setState(({ postponed }) => ({
    postponed: { ...postponed, ...Object.fromEntries(requests.map(({ id }) => [id, how])) },
  }));
}

/** Which of a session's requests belongs in the dialog: the selected one, or else the oldest that is not postponed. */
export function requestToShow(
  requests: PendingRequest[],
  { postponed, selectedId }: Attention,
): PendingRequest | undefined {
  const due = requests.filter(({ id }) => !postponed[id]);
  return due.find(({ id }) => id === selectedId) ?? due[0];
}

/** Holds back a request of the session on screen if its dialog would take the keyboard from something else. */
export function requestArrived(request: PendingRequest): void {
  const { view } = useApp.getState();
  if (view.kind !== 'session' || view.id !== request.sessionId) return;
  if (isTyping() || isDialogOpen('form', 'other')) setPostponement([request], 'held');
}

export function requestClosed(id: string): void {
  const without = <T>(record: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(record).filter(([key]) => key !== id));
  useAttention.setState(({ postponed, drafts }) => ({ postponed: without(postponed), drafts: without(drafts) }));
}

export const postpone = (sessionId: string, how: Postponement): void => setPostponement(requestsOf(sessionId), how);

/** Shows the requests that were held back while the person typed, unless they are typing again. */
export function releaseHeld(sessionId: string): void {
  const { postponed } = useAttention.getState();
  if (!isTyping())
    setPostponement(
      requestsOf(sessionId).filter(({ id }) => postponed[id] === 'held'),
      undefined,
    );
}

export function showRequest({ id, sessionId }: PendingRequest): void {
  setPostponement(requestsOf(sessionId), undefined);
  useAttention.setState({ selectedId: id });
  navigate({ kind: 'session', id: sessionId });
}

export function goToNeed(need: Need): void {
  if (need.kind === 'request') return showRequest(need.request);
  navigate({ kind: 'session', id: need.session.id });
  if (need.kind === 'pull') openDialog({ kind: 'pullDetails', sessionId: need.session.id });
  else fireAndForget('markSeen', need.session.id);
}

export function editAnswerDraft(id: string, change: AnswerDraft): void {
  useAttention.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: { ...drafts[id], ...change } } }));
}
