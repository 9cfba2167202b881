import { create } from 'zustand';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import { fireAndForget } from '../state/api.ts';

const SAVE_AFTER_MS = 250;

export const useDrafts = create<Record<string, string | undefined>>(() => ({}));
const unsaved = new Set<string>();
let timer: number | undefined;

export function saveDrafts(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const sessionId of unsaved) {
    const text = useDrafts.getState()[sessionId] ?? '';
    if (text.length <= MAX_PROMPT_CHARS) fireAndForget('saveDraft', { sessionId, text });
  }
  unsaved.clear();
}

export function editDraft(sessionId: string, edit: (draft: string) => string): void {
  useDrafts.setState((drafts) => ({ [sessionId]: edit(drafts[sessionId] ?? '') }));
  unsaved.add(sessionId);
  timer ??= window.setTimeout(saveDrafts, SAVE_AFTER_MS);
}

export function putInComposer(sessionId: string, text: string): void {
  editDraft(sessionId, (draft) => [draft, text].filter(Boolean).join('\n\n'));
}

/** The stored draft never replaces one that is being typed. */
export function restoreDraft(sessionId: string, text: string): void {
  useDrafts.setState((drafts) => ({ [sessionId]: drafts[sessionId] ?? text }));
}

window.addEventListener('beforeunload', saveDrafts);
