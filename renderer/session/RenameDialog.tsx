import { type ReactNode, useState } from 'react';
import { MAX_TITLE_CHARS } from '../../shared/limits.ts';
import type { Session } from '../../shared/session.ts';
import { invokeFromForm } from '../state/api.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { titleOf } from './labels.ts';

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
