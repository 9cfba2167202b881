import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { withTrustedFilters } from '../launch/launch.ts';
import { HooksNote } from '../ship/HooksNote.tsx';
import { invoke } from '../state/api.ts';
import { useWorktree } from '../state/app.ts';
import { openDialog } from '../state/dialogs.ts';
import { showNotice, showWarnings } from '../state/toasts.ts';
import { FormDialog, type SubmitResult } from '../ui/FormDialog.tsx';
import { UncommittedWarning } from './UncommittedWarning.tsx';
import { useBranchStatus } from './useBranchStatus.ts';

export function MergeDialog({ session }: { session: Session }): ReactNode {
  const [branchStatus, problem] = useBranchStatus(session.id);
  const { base = '', branch: made = '' } = useWorktree(session.folder) ?? {};
  const branch = branchStatus?.branch ?? made;
  async function merge(): Promise<SubmitResult> {
    const result = await withTrustedFilters(() => invoke('merge', session.id));
    if (!result.ok) return result.problem;
    const outcome = result.value;
    if (outcome.kind === 'conflicts')
      return openDialog({ kind: 'conflict', sessionId: session.id, conflict: { with: base, files: outcome.files } });
    showNotice(`Merged ${plural(outcome.commits, 'commit')} into ${base}.`);
    showWarnings(outcome.warnings);
  }
  return (
    <FormDialog
      title={`Merge ${branch} into ${base}?`}
      submitLabel="Merge"
      disabled={!branchStatus}
      problem={problem}
      submit={merge}
    >
      <p>Its commits go into {base}, in the folder that has it checked out. If they conflict, nothing changes.</p>
      <UncommittedWarning branchStatus={branchStatus} />
      <HooksNote session={session} step="merge" />
    </FormDialog>
  );
}
