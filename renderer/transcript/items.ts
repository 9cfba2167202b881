import { create } from 'zustand';
import { type Item, PAGE_SIZE } from '../../shared/transcript.ts';
import { restoreComments } from '../changes/comments.ts';
import { restoreDraft } from '../composer/drafts.ts';
import { fireAndForget, invokeWithToast } from '../state/api.ts';
import { applyBetweenKeystrokes } from './pace.ts';
import { findRuns, type Run } from './runs.ts';

interface Transcript {
  sessionId?: string;
  loaded: boolean;
  count: number;
  /** Changed in place, since copying it for every frame would cost as much as the history is long. */
  items: Map<number, Item>;
  /** The run of each item that is folded. It too is changed in place. */
  runs: Map<number, Run>;
  requestedPages: Set<number>;
  /** What the person has folded or unfolded. Rows forget their own state when they scroll out of view. */
  toggles: Record<string, boolean>;
}

const empty = (sessionId?: string): Transcript => ({
  sessionId,
  loaded: false,
  count: 0,
  items: new Map(),
  runs: new Map(),
  requestedPages: new Set(),
  toggles: {},
});

/** The items of the session on screen, as far as they have been needed. */
export const useTranscript = create<Transcript>(() => empty());

function mergeItems(into: Transcript['items'], items: Item[], overwrite: boolean): void {
  const { items: current, runs, count } = useTranscript.getState();
  if (current !== into) return;
  for (const item of items) if (overwrite || !into.has(item.seq)) into.set(item.seq, item);
  findRuns(into, runs, items);
  useTranscript.setState({ count: items.reduce((most, item) => Math.max(most, item.seq + 1), count) });
}

export function receiveItems(sessionId: string, items: Item[]): void {
  const transcript = useTranscript.getState();
  if (transcript.sessionId === sessionId) applyBetweenKeystrokes(() => mergeItems(transcript.items, items, true));
}

/** Follows one session until the returned function is called. */
export function watchSession(sessionId: string): () => void {
  const transcript = empty(sessionId);
  useTranscript.setState(transcript);
  void invokeWithToast('watch', sessionId).then((result) => {
    if (!result.ok || useTranscript.getState().items !== transcript.items) return;
    // A pushed item is never older than a loaded one, so pages only fill gaps.
    mergeItems(transcript.items, result.value.items, false);
    restoreDraft(sessionId, result.value.draft);
    restoreComments(sessionId, result.value.comments);
    useTranscript.setState({ loaded: true });
  });
  return () => {
    useTranscript.setState(empty());
    fireAndForget('unwatch', sessionId);
  };
}

export async function loadPageOf(seq: number): Promise<void> {
  const { sessionId, items, requestedPages } = useTranscript.getState();
  const from = seq - (seq % PAGE_SIZE);
  if (!sessionId || requestedPages.has(from)) return;
  requestedPages.add(from);
  const result = await invokeWithToast('loadItems', { sessionId, from });
  requestedPages.delete(from);
  if (result.ok) mergeItems(items, result.value, false);
}

export function forgetBefore(first: number): void {
  const { items, runs } = useTranscript.getState();
  for (const known of [items, runs]) for (const seq of known.keys()) if (seq < first) known.delete(seq);
  // A run that began earlier needs a new first line.
  findRuns(items, runs, [{ seq: first }]);
  useTranscript.setState({});
}

export function useToggle(key: string, initially: boolean): [boolean, () => void] {
  const on = useTranscript((transcript) => transcript.toggles[key]) ?? initially;
  return [on, () => useTranscript.setState(({ toggles }) => ({ toggles: { ...toggles, [key]: !on } }))];
}

export function unfold(seq: number): void {
  useTranscript.setState(({ toggles }) => ({ toggles: { ...toggles, [`open:${seq}`]: true, [`all:${seq}`]: true } }));
}
