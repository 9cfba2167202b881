// Soon after any other frame, a key waits for the display's next refresh. So what can wait is not drawn between keys.

/** The longest gap between two keys that counts as typing. */
const TYPING_MS = 200;

const pauseListeners: (() => void)[] = [];
let timer: number | undefined;

document.addEventListener('input', () => {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = undefined;
    for (const listener of pauseListeners) listener();
  }, TYPING_MS);
});

export const isTyping = (): boolean => timer !== undefined;

export function onTypingPause(listener: () => void): void {
  pauseListeners.push(listener);
}
