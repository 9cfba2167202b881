import { type ReactNode, useCallback } from 'react';
import { invokeFromForm, invokeWithToast } from '../state/api.ts';
import { openDialog, useDialog } from '../state/dialogs.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { TextSetting } from './controls.tsx';

export function RemoveCheckpointsDialog(): ReactNode {
  return (
    <FormDialog
      title="Remove the checkpoints of stopped sessions?"
      submitLabel="Remove"
      destructive
      submit={() => invokeFromForm('removeCheckpoints', undefined)}
    >
      <p>Their turns can then no longer be undone, nor their changes shown. Your files and the transcripts stay.</p>
    </FormDialog>
  );
}

export function CheckpointSettings({ megabytes }: { megabytes: number }): ReactNode {
  const removing = useDialog(({ open }) => open?.kind === 'removeCheckpoints');
  const [bytes] = useLoaded(useCallback(() => (removing ? undefined : invokeWithToast('checkpointsSize')), [removing]));
  const size = bytes === undefined ? '…' : (bytes / 1e6).toLocaleString('en-US', { maximumFractionDigits: 1 });
  return (
    <section>
      <h2>Checkpoints</h2>
      <div className="card">
        <TextSetting
          label="Most megabytes for each repository"
          help="Past it, the oldest are removed."
          setting={['checkpointMegabytes']}
          value={megabytes}
        />
        <div className="card-row setting">
          <span className="grow">They take {size} MB in all.</span>
          <Button onClick={() => openDialog({ kind: 'removeCheckpoints' })}>Remove old ones…</Button>
        </div>
      </div>
    </section>
  );
}
