import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';
import { type DialogKind, registerDialog } from '../state/mounted-dialogs.ts';

interface Props extends ComponentProps<'dialog'> {
  label: string;
  /** Shortcuts and arriving requests behave differently while a dialog of each kind is open. */
  kind?: DialogKind;
  /** Focus returns to the dialog itself whenever this changes. */
  contentKey?: string;
  onDismiss: () => void;
}

/** A modal whose focus starts on the dialog, or on its `data-autofocus` field, and not on a button, so that a stray key presses nothing. */
export function Dialog({ label, kind = 'other', contentKey, onDismiss, className = '', ...rest }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => (ref.current ? registerDialog(ref.current, kind) : undefined), [kind]);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  useLayoutEffect(
    () => (ref.current?.querySelector<HTMLElement>('[data-autofocus]') ?? ref.current)?.focus(),
    [contentKey],
  );
  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      aria-label={label}
      className={`dialog ${className}`}
      onCancel={(event) => {
        event.preventDefault();
        onDismiss();
      }}
      {...rest}
    />
  );
}
