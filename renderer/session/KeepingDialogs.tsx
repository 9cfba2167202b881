import { type ReactNode, useState } from 'react';
import { MAX_TITLE_CHARS } from '../../shared/limits.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { invokeFromForm } from '../state/api.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { titleOf } from './StateIndicator.tsx';

export function RenameDialog({ session }: { session: Session }): ReactNode {
  const [title, setTitle] = useState(titleOf(session));
  return (
    <FormDialog
      title="Rename the session"
      submitLabel="Rename"
      disabled={!title.trim()}
      submit={() => invokeFromForm('renameSession', { sessionId: session.id, title })}
    >
      <input
        className="field"
        aria-label="Title"
        data-autofocus
        maxLength={MAX_TITLE_CHARS}
        value={title}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTitle(target.value)}
      />
    </FormDialog>
  );
}

export function DeleteDialog({ session }: { session: Session }): ReactNode {
  return (
    <FormDialog
      title={`Delete “${titleOf(session)}”?`}
      submitLabel="Delete"
      destructive
      submit={() => invokeFromForm('deleteSession', session.id)}
    >
      <p>
        {isLive(session.state) && 'It is stopped first. '}Its transcript and checkpoints go for good. Your files, any
        worktree and the audit log stay.
      </p>
    </FormDialog>
  );
}
