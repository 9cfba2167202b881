let composer: HTMLElement | undefined;

/** Records the composer's text field until the returned function is called. */
export function registerComposer(field: HTMLElement): () => void {
  composer = field;
  return () => {
    if (composer === field) composer = undefined;
  };
}

export const focusComposer = (): void => composer?.focus();

export const composerHasFocus = (): boolean => document.activeElement === composer;
