import { type ReactNode, useCallback } from 'react';
import { type Checkpoint, MAX_CHECKPOINT_FILE_BYTES } from '../../shared/changes.ts';
import { plural } from '../../shared/text.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { Rows } from '../ui/Rows.tsx';
import { useChanges } from './changes.ts';
import { FileLine } from './FileLine.tsx';

export function UndoDialog({
  sessionId,
  checkpoint: { id: checkpointId, kind, label },
}: {
  sessionId: string;
  checkpoint: Checkpoint;
}): ReactNode {
  const [preview, reload, problem] = useLoaded(
    useCallback(() => invoke('previewUndo', { sessionId, checkpointId }), [sessionId, checkpointId]),
  );
  const { files = [], from: seen = '' } = preview ?? {};
  const restore = (): Promise<SubmitResult> =>
    invokeFromForm('undo', { sessionId, checkpointId, seen }, () => useChanges.setState({ scope: undefined }));
  return (
    <FormDialog
      title={kind === 'turn' ? 'Undo this turn?' : 'Take back this undo?'}
      submitLabel={`Restore ${preview ? plural(files.length, 'file') : ''}`}
      disabled={files.length === 0}
      problem={problem}
      submit={() => restore().finally(reload)}
    >
      <p>
        The files go back to how they were before {kind === 'restore' && 'you undid '}“{label}”. Any change since then,
        yours included, goes too. You can take this back, and the agent is told.
      </p>
      <Listing label="What will change">
        {files.length === 0 && <span className="muted">{preview ? 'They are that way already.' : 'Comparing…'}</span>}
        <Rows rows={files} label="Files">
          {(file) => (
            <div className="file-line">
              <FileLine file={file} />
            </div>
          )}
        </Rows>
      </Listing>
      <small>
        Not covered: ignored files, files over {MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB, submodules, commits, and
        effects outside the repository.
      </small>
    </FormDialog>
  );
}
