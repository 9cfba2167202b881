import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';

interface Props extends ComponentProps<'dialog'> {
  label: string;
  /** Focus returns to the dialog itself whenever this changes. */
  contentKey?: string;
  onDismiss: () => void;
}

/** A modal whose focus starts on the dialog, or on its `data-autofocus` field, and not on a button, so that a stray key presses nothing. */
export function Dialog({ label, contentKey, onDismiss, className = '', ...rest }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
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
