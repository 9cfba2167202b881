import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import type { Sync } from '../../shared/ship.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Note } from '../ui/Note.tsx';
import { HooksNote } from './HooksNote.tsx';
import { sync } from './sync.ts';

const LABELS: Record<Sync, string> = { push: 'Push', pull: 'Pull', update: 'Update' };

/** Asks before a step that runs hooks, and offers Pull after the `refusal` of a push. */
export function SyncDialog({ session, step, refusal }: { session: Session; step: Sync; refusal?: Problem }): ReactNode {
  const { branch = 'this branch', base = 'its base' } = session.work ?? {};
  return (
    <FormDialog
      title={`${LABELS[step]} ${branch}${step === 'update' ? ` from ${base}` : ''}?`}
      submitLabel={LABELS[step]}
      submit={() => sync(session.id, step)}
    >
      {refusal && <Note level="warning" problem={refusal} />}
      {step !== 'push' && (
        <p>The new commits are merged into this branch. Uncommitted work stays, and a conflict changes nothing.</p>
      )}
      <HooksNote session={session} step={step} />
    </FormDialog>
  );
}
