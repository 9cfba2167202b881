import { type KeyboardEvent, useRef } from 'react';
import { invokeWithToast } from '../state/api.ts';
import { editDraft } from './drafts.ts';

/** Up in an empty composer recalls earlier messages. Returns a handler that is true if it took the key. */
export function usePromptHistory(
  sessionId: string,
  draft: string,
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const recalled = useRef({ prompts: [] as string[], place: -1 });
  function show(place: number): void {
    const { prompts } = recalled.current;
    recalled.current.place = Math.min(place, prompts.length - 1);
    editDraft(sessionId, (now) => (now === draft ? (prompts[recalled.current.place] ?? '') : now));
  }
  return ({ key, shiftKey, currentTarget: { selectionStart: caret } }) => {
    const { prompts, place } = recalled.current;
    const step = shiftKey ? undefined : { ArrowUp: 1, ArrowDown: -1 }[key];
    if (step === 1 && draft === '') {
      void invokeWithToast('recentPrompts').then((result) => {
        recalled.current.prompts = result.ok ? result.value : [];
        show(0);
      });
      return true;
    }
    // Once a message has been edited, or the caret moved into it, the arrows move the caret.
    if (!step || draft !== prompts[place] || (caret !== 0 && caret !== draft.length)) return false;
    show(place + step);
    return true;
  };
}
