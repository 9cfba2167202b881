import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { closeDialog, useDialog } from '../state/dialogs.ts';
import { showProblem } from '../state/toasts.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { hasMod, MOD } from './format.ts';
import { Note } from './Note.tsx';

/** The dialog closes unless this is a problem or `stay`. */
export type SubmitResult = Problem | 'stay' | void;

interface Props {
  title: string;
  submitLabel: string;
  submit: () => SubmitResult | Promise<SubmitResult>;
  /** A second way to go on. */
  other?: { label: string; submit: Props['submit'] };
  className?: string;
  disabled?: boolean;
  destructive?: boolean;
  /** Why its content could not be loaded. */
  problem?: Problem;
  children: ReactNode;
}

/** A long form may have been scrolled past the place of its failure. */
const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

/** A dialog with one action, which shows its own progress and failure. */
export function FormDialog({
  title,
  submitLabel,
  submit,
  other,
  className = '',
  disabled,
  destructive,
  problem,
  children,
}: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Problem>();
  async function run(action = submit): Promise<void> {
    if (busy || disabled) return;
    const { open } = useDialog.getState();
    setBusy(true);
    const outcome = await action();
    const failed = typeof outcome === 'object' ? outcome : undefined;
    setBusy(false);
    setFailure(failed);
    // The person may have hidden the dialog meanwhile. A failure then goes to a toast.
    const hidden = useDialog.getState().open !== open;
    if (hidden && failed) showProblem(failed);
    if (!hidden && !outcome) closeDialog();
  }
  const shown = failure ?? problem;
  return (
    <Dialog
      label={title}
      kind="form"
      className={`form ${className}`}
      onDismiss={closeDialog}
      onKeyDown={(event) => {
        const inTextInput = event.target instanceof HTMLInputElement && event.target.type === 'text';
        if (event.key !== 'Enter' || event.repeat || event.nativeEvent.isComposing || !(inTextInput || hasMod(event)))
          return;
        event.preventDefault();
        void run();
      }}
    >
      <header>
        <h2>{title}</h2>
      </header>
      <div className="dialog-body">
        {shown && (
          <div role="alert" key={shown.message} ref={reveal}>
            <Note level="error" problem={shown} />
          </div>
        )}
        {children}
      </div>
      <footer>
        {other && <Button onClick={() => void run(other.submit)}>{other.label}</Button>}
        <span className="grow" />
        <Button onClick={closeDialog}>{busy ? 'Hide' : 'Cancel'}</Button>
        <Button
          variant={destructive ? 'danger' : 'primary'}
          icon={busy ? LoaderCircle : undefined}
          className={busy ? 'busy' : undefined}
          keys={`${MOD} ↵`}
          disabled={disabled}
          onClick={() => void run()}
        >
          {submitLabel}
        </Button>
      </footer>
    </Dialog>
  );
}

export function LabelledField({
  label,
  help,
  children,
}: {
  label: string;
  help?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="labelled">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {help && <small>{help}</small>}
    </div>
  );
}

/** A short list in a dialog, which scrolls if it is long. */
export function Listing({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="listing" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
