import { type ReactNode, useCallback } from 'react';
import type { Worktree } from '../../shared/changes.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { LeftoverLists } from './LeftoverLists.tsx';

export function RemoveWorktreeDialog({
  worktree: { path, branch, base, keepsBranch },
}: {
  worktree: Worktree;
}): ReactNode {
  const [left, reload, problem] = useLoaded(useCallback(() => invoke('worktreeLeftovers', path), [path]));
  const { uncommitted = [], unmerged = [], ignored = [], lost = [], fingerprint = '' } = left ?? {};
  const lists = Object.entries({
    'Uncommitted work, which will be lost': uncommitted,
    'Commits that exist only here, which will be lost': lost,
    [`Commits that ${base} lacks. Their branch is kept`]: unmerged,
    'Ignored files, which will be deleted': ignored,
  }).filter(([, lines]) => lines.length > 0);
  return (
    <FormDialog
      title={`Remove the worktree ${branch}?`}
      submitLabel={uncommitted.length + lost.length > 0 ? 'Discard and remove' : 'Remove'}
      destructive
      disabled={!left}
      problem={problem}
      submit={() => invokeFromForm('removeWorktree', { path, fingerprint }).finally(reload)}
    >
      {left && uncommitted.length + lost.length + unmerged.length === 0 && (
        <p>
          {keepsBranch
            ? 'Nothing in it would be lost, and its branch is kept.'
            : `All of its work is in ${base}, so its branch goes too.`}
        </p>
      )}
      <LeftoverLists lists={lists} />
    </FormDialog>
  );
}
