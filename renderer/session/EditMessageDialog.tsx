import { type ReactNode, useCallback, useState } from 'react';
import { MAX_PROMPT_CHARS } from '../../shared/limits.ts';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import type { PromptItem } from '../../shared/transcript.ts';
import { useChanges } from '../changes/changes.ts';
import { RestoreList, useRestore } from '../changes/RestoreList.tsx';
import { putInComposer } from '../composer/drafts.ts';
import { sendMessage } from '../composer/send.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { Choice } from '../ui/Choice.tsx';
import { FormDialog, type SubmitResult } from '../ui/FormDialog.tsx';

export function EditMessageDialog({ session, seq }: { session: Session; seq: number }): ReactNode {
  const sessionId = session.id;
  const [item, , problem] = useLoaded(useCallback(() => invoke('loadWholeItem', { sessionId, seq }), [sessionId, seq]));
  const original: Partial<PromptItem> = item?.kind === 'prompt' ? item : {};
  const [edited, setEdited] = useState<string>();
  const text = edited ?? original.text ?? '';

  const checkpoint = useChanges(({ checkpoints }) =>
    checkpoints.find(({ promptItem = -1, elsewhere }) => promptItem >= seq && !elsewhere),
  );
  const restore = useRestore(sessionId, checkpoint?.id, 'since');
  const differing = restore.preview?.files.length ?? 0;
  const [restores, setRestores] = useState(false);

  async function rewind(then: () => void): Promise<SubmitResult> {
    const files = restores ? restore.request : undefined;
    const refusal = await invokeFromForm('rewind', { sessionId, seq, files }, then);
    if (refusal) restore.reload();
    return refusal;
  }
  const keep = (): void => putInComposer(sessionId, text);
  const send = (): void => void sendMessage(session, { text }).then((sent) => sent || keep());

  return (
    <FormDialog
      title="Edit and rewind"
      submitLabel="Rewind and send"
      disabled={text.trim() === ''}
      problem={problem}
      submit={() => rewind(send)}
      other={{ label: 'Rewind only', submit: () => rewind(keep) }}
    >
      <textarea
        className="field text"
        aria-label="What to send instead"
        data-autofocus
        readOnly={!item}
        maxLength={MAX_PROMPT_CHARS}
        value={text}
        onChange={({ target }) => setEdited(target.value)}
      />
      <small>
        The agent forgets this message and all that followed it, and its background commands end.
        {!!original.images && ` Attach the ${plural(original.images, 'image')} again after Rewind only.`}
      </small>
      {differing > 0 && (
        <Choice
          type="checkbox"
          checked={restores}
          onChange={setRestores}
          detail={`${plural(differing, 'file')} changed since then, your own edits included. Redo takes this back.`}
        >
          Put the files back too
        </Choice>
      )}
      {differing > 0 && restores && <RestoreList {...restore} />}
      {restore.problem && <small>The files stay as they are. {restore.problem.message}</small>}
    </FormDialog>
  );
}
