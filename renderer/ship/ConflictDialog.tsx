import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import type { Conflict } from '../../shared/ship.ts';
import { FormDialog, Listing } from '../ui/FormDialog.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { sendConflict } from './hand-over.ts';

export function ConflictDialog({ session, conflict }: { session: Session; conflict: Conflict }): ReactNode {
  return (
    <FormDialog
      title={`${session.work?.branch ?? 'This branch'} conflicts with ${conflict.with}`}
      submitLabel="Ask the agent to resolve"
      submit={async () => void (await sendConflict(session, conflict))}
    >
      <p>
        Both have changed the same parts of these files, so nothing was merged. The agent can resolve them, or you can,
        after <code>git merge {conflict.with}</code> in the terminal.
      </p>
      <Listing label="Conflicts">
        <PlainText text={conflict.files.join('\n')} label="Files" exact />
      </Listing>
    </FormDialog>
  );
}
