import { type ReactNode, useState } from 'react';
import type { Session } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import { editDraft } from '../composer/drafts.ts';
import { withTrustedFilters } from '../launch/launch.ts';
import { invoke } from '../state/api.ts';
import { useWorktree } from '../state/app.ts';
import { showNotice, showWarnings } from '../state/toasts.ts';
import { FormDialog, Listing, type SubmitResult } from '../ui/FormDialog.tsx';
import { PlainText } from '../ui/PlainText.tsx';
import { UncommittedWarning } from './UncommittedWarning.tsx';
import { useBranchStatus } from './useBranchStatus.ts';

export function MergeDialog({ session }: { session: Session }): ReactNode {
  const [branchStatus, problem] = useBranchStatus(session.id);
  const { base = '', branch: made = '' } = useWorktree(session.folder) ?? {};
  const branch = branchStatus?.branch ?? made;
  const [conflicts, setConflicts] = useState<string[]>();
  async function merge(): Promise<SubmitResult> {
    const result = await withTrustedFilters(() => invoke('merge', session.id));
    if (!result.ok) return result.problem;
    const outcome = result.value;
    if (outcome.kind === 'conflicts') {
      setConflicts(outcome.files);
      return 'stay';
    }
    showNotice(`Merged ${plural(outcome.commits, 'commit')} into ${base}.`);
    showWarnings(outcome.warnings);
  }
  if (!conflicts) {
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
      </FormDialog>
    );
  }
  const request = `Merge ${base} into this branch, resolve the conflicts, and commit.`;
  return (
    <FormDialog
      title={`${branch} conflicts with ${base}`}
      submitLabel="Ask the agent to resolve"
      submit={() => editDraft(session.id, (draft) => [draft, request].filter(Boolean).join('\n\n'))}
    >
      <p>
        Both branches have changed the same parts of these files, so nothing was merged. Run{' '}
        <code>git merge {base}</code> in the worktree and resolve them, or have the agent do it. Then merge again.
      </p>
      <Listing label="Conflicts">
        <PlainText text={conflicts.join('\n')} label="Files" exact />
      </Listing>
    </FormDialog>
  );
}
