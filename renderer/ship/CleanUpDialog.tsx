import { type ReactNode, useCallback } from 'react';
import type { Session } from '../../shared/session.ts';
import { invoke, invokeFromForm } from '../state/api.ts';
import { navigate, shownSession } from '../state/app.ts';
import { showNotice } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { LeftoverLists } from '../worktrees/LeftoverLists.tsx';

export function CleanUpDialog({ session: { id: sessionId } }: { session: Session }): ReactNode {
  const [plan, reload, problem] = useLoaded(useCallback(() => invoke('planCleanUp', sessionId), [sessionId]));
  const worktree = plan?.worktree;
  const { uncommitted = [], lost = [], ignored = [], fingerprint } = worktree?.leftovers ?? {};
  const lists = Object.entries({
    'Uncommitted work, which will be lost': uncommitted,
    'Commits that exist only here, which will be lost': lost,
    'Ignored files, which will be deleted': ignored,
  }).filter(([, lines]) => lines.length > 0);
  const losesWork = uncommitted.length + lost.length > 0;
  function done(): void {
    if (shownSession()?.id === sessionId) navigate({ kind: 'home' });
    showNotice("Cleaned up. The transcript is on its repository's page.");
  }
  return (
    <FormDialog
      title="Clean up after the merge?"
      submitLabel={losesWork ? 'Discard and clean up' : 'Clean up'}
      destructive={losesWork}
      disabled={!plan}
      problem={problem}
      submit={() => invokeFromForm('cleanUp', { sessionId, fingerprint }, done).finally(reload)}
    >
      {plan && (
        <ul className="clean-up-steps">
          {worktree ? (
            <>
              <li>The worktree is removed.</li>
              <li>
                The local branch <code>{worktree.branch}</code> is{' '}
                {worktree.deletesBranch
                  ? 'deleted.'
                  : 'kept, since it is your own or has commits that were not merged.'}
              </li>
            </>
          ) : (
            <li>The folder and its branch stay as they are, since Gatehouse did not make them.</li>
          )}
          <li>{plan.sessions > 1 ? `Its ${plan.sessions} sessions are` : 'The session is'} stopped and archived.</li>
        </ul>
      )}
      <LeftoverLists lists={lists} />
    </FormDialog>
  );
}
