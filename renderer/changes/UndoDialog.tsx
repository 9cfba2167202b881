import { type ReactNode, useCallback, useState } from 'react';
import {
  type Checkpoint,
  isChosenByDefault,
  MAX_CHECKPOINT_FILE_BYTES,
  type Reach,
  type RestoredFile,
} from '../../shared/changes.ts';
import { plural } from '../../shared/text.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { Rows } from '../ui/Rows.tsx';
import { useChanges } from './changes.ts';
import { UndoFile } from './UndoFile.tsx';

interface Props {
  sessionId: string;
  checkpoint: Checkpoint;
}

function ReachChoice({
  checkpoint,
  reach,
  choose,
}: {
  checkpoint: Checkpoint;
  reach: Reach;
  choose: (reach: Reach) => void;
}): ReactNode {
  const noun = checkpoint.kind === 'turn' ? 'turn' : checkpoint.reverted ? 'revert' : 'undo';
  const choices: [Reach, string, string][] = [
    ['turn', `Only this ${noun}`, 'What came later stays.'],
    ['since', 'Go back in time', 'All since then goes, yours too.'],
  ];
  return (
    <div className="field-pair" role="radiogroup" aria-label="How much to take back">
      {choices.map(([value, label, detail]) => (
        <label key={value} className="choice">
          <input type="radio" name="reach" checked={reach === value} onChange={() => choose(value)} />
          <span>
            {label}
            <small>{detail}</small>
          </span>
        </label>
      ))}
    </div>
  );
}

export function UndoDialog({ sessionId, checkpoint }: Props): ReactNode {
  const { id: checkpointId, kind, label, reverted } = checkpoint;
  const [reach, setReach] = useState<Reach>('turn');
  const [loaded, reload, problem] = useLoaded(
    useCallback(async () => {
      const result = await invoke('previewUndo', { sessionId, checkpointId, reach });
      return result.ok ? { ...result, value: { ...result.value, reach } } : result;
    }, [sessionId, checkpointId, reach]),
  );
  const preview = loaded?.reach === reach ? loaded : undefined;
  // A tick holds only for the list in which it was made.
  const [ticks, setTicks] = useState<{ seen?: string; toggled: Set<string> }>({ toggled: new Set() });
  const { files = [], fingerprint: seen = '', formerBranch } = preview ?? {};
  const toggled = ticks.seen === seen ? ticks.toggled : new Set<string>();
  const isChosen = (file: RestoredFile): boolean => isChosenByDefault(file) !== toggled.has(file.path);
  const paths = files.filter(isChosen).map(({ path }) => path);
  const restore = (): Promise<SubmitResult> =>
    invokeFromForm('undo', { sessionId, checkpointId, reach, seen, paths }, () =>
      useChanges.setState(({ scope }) => ({ scope: scope === checkpointId ? undefined : scope })),
    );
  return (
    <FormDialog
      title={kind === 'turn' ? `Undo “${label}”?` : `Take back the ${reverted ? 'revert in' : 'undo of'} “${label}”?`}
      submitLabel={`Restore ${preview ? plural(paths.length, 'file') : ''}`}
      disabled={paths.length === 0}
      problem={problem}
      submit={() => restore().finally(reload)}
    >
      <ReachChoice checkpoint={checkpoint} reach={reach} choose={setReach} />
      {formerBranch && (
        <Note level="warning" problem={{ message: `This turn began on another branch, ${formerBranch}.` }} />
      )}
      <Listing label="What will change">
        {files.length === 0 && <span className="muted">{preview ? 'They are that way already.' : 'Comparing…'}</span>}
        {preview && (
          <Rows rows={files.toSorted((a, b) => Number(!a.note) - Number(!b.note))} label="Files">
            {(file) => (
              <UndoFile
                key={file.path}
                sessionId={sessionId}
                file={file}
                later={preview.later}
                chosen={isChosen(file)}
                toggle={() => setTicks({ seen, toggled: toggled.symmetricDifference(new Set([file.path])) })}
              />
            )}
          </Rows>
        )}
      </Listing>
      <small>
        Only the ticked files change. You can take this back, and the agent is told. Not covered: ignored files, files
        over {MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB, commits, and effects outside the repository.
      </small>
    </FormDialog>
  );
}
