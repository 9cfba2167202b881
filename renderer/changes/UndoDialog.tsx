import { type ReactNode, useState } from 'react';
import { type Checkpoint, MAX_CHECKPOINT_FILE_BYTES, type Reach } from '../../shared/changes.ts';
import { plural } from '../../shared/text.ts';
import { useIsRewound } from '../session/Rewound.tsx';
import { invokeFromForm } from '../state/api.ts';
import { Choice } from '../ui/Choice.tsx';
import { FormDialog, type SubmitResult } from '../ui/FormDialog.tsx';
import { useChanges } from './changes.ts';
import { RestoreList, useRestore } from './RestoreList.tsx';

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
        <Choice
          key={value}
          type="radio"
          name="reach"
          checked={reach === value}
          onChange={() => choose(value)}
          detail={detail}
        >
          {label}
        </Choice>
      ))}
    </div>
  );
}

export function UndoDialog({ sessionId, checkpoint }: Props): ReactNode {
  const { id: checkpointId, kind, label, reverted, promptItem } = checkpoint;
  const [reach, setReach] = useState<Reach>('turn');
  const [forgets, setForgets] = useState(false);
  const restore = useRestore(sessionId, checkpointId, reach);
  const { preview, request: files } = restore;
  const seq = useIsRewound(sessionId, promptItem) ? undefined : promptItem;
  const rewinds = forgets && seq !== undefined;
  const done = (): void => useChanges.setState(({ scope }) => ({ scope: scope === checkpointId ? undefined : scope }));
  async function submit(): Promise<SubmitResult> {
    if (rewinds) return invokeFromForm('rewind', { sessionId, seq, files }, done);
    return files && invokeFromForm('undo', { sessionId, ...files }, done);
  }
  return (
    <FormDialog
      title={kind === 'turn' ? `Undo “${label}”?` : `Take back the ${reverted ? 'revert in' : 'undo of'} “${label}”?`}
      submitLabel={
        rewinds && preview && !files ? 'Rewind' : `Restore ${preview ? plural(files?.paths.length ?? 0, 'file') : ''}`
      }
      disabled={!preview || (!files && !rewinds)}
      problem={restore.problem}
      submit={() => submit().finally(restore.reload)}
    >
      <ReachChoice checkpoint={checkpoint} reach={reach} choose={setReach} />
      <RestoreList {...restore} />
      {seq !== undefined && (
        <Choice
          type="checkbox"
          checked={forgets}
          onChange={setForgets}
          detail="The agent forgets this message and all that followed it."
        >
          Rewind the conversation too
        </Choice>
      )}
      <small>
        Only the ticked files change. You can take that back, and the agent is told. Not covered: ignored files, files
        over {MAX_CHECKPOINT_FILE_BYTES / 2 ** 20} MiB, commits, and effects outside the repository.
      </small>
    </FormDialog>
  );
}
