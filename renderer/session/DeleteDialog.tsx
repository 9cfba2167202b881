import type { ReactNode } from 'react';
import { isLive, type Session } from '../../shared/session.ts';
import { invokeFromForm } from '../state/api.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { titleOf } from './labels.ts';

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
