import { type ReactNode, useCallback, useState } from 'react';
import type { Worktree } from '../../shared/changes.ts';
import type { Session } from '../../shared/session.ts';
import { useChanges } from '../changes/changes.ts';
import { launchFromForm, withTrustedFilters } from '../launch/launch.ts';
import { projectPlaceOf } from '../repo/project-place.ts';
import { invoke } from '../state/api.ts';
import { showWarnings } from '../state/toasts.ts';
import { useLoaded } from '../state/useLoaded.ts';
import { branchNameFor } from '../task/branch-name.ts';
import { Choice } from '../ui/Choice.tsx';
import { FormDialog, LabelledField, type SubmitResult } from '../ui/FormDialog.tsx';

export function ForkDialog({ session, seq }: { session: Session; seq: number }): ReactNode {
  const { repoPath, subfolder } = projectPlaceOf(session);
  const forks = { sessionId: session.id, seq };
  const [options, , unreadable] = useLoaded(useCallback(() => invoke('taskOptions', repoPath), [repoPath]));
  const hasFiles = useChanges(({ checkpoints }) => checkpoints.some(({ endItem, store }) => endItem === seq && store));
  const canBranch = !unreadable && options?.branches.length !== 0;
  const [wantsWorktree, setWantsWorktree] = useState(true);
  const inWorktree = wantsWorktree && canBranch;
  const [typed, setTyped] = useState('');
  const named = branchNameFor(`fork ${session.title ?? ''}`, options?.branches.map(({ name }) => name) ?? []);
  /** Kept after a launch that did not go ahead, so that the next try makes no other. */
  const [made, setMade] = useState<Worktree>();

  async function submit(): Promise<SubmitResult> {
    let worktree = inWorktree ? made : undefined;
    if (inWorktree && !worktree) {
      const branch = typed.trim().replace(/\s+/g, '-') || named;
      const prepared = await withTrustedFilters(() => invoke('forkWorktree', { ...forks, branch }));
      if (!prepared.ok) return prepared.problem;
      showWarnings(prepared.value.warnings);
      setMade((worktree = prepared.value.worktree));
    }
    const launched = await launchFromForm({ repoPath, worktree: worktree?.path, subfolder, forks });
    if (!launched.ok) return launched.problem;
    return launched.value ? undefined : 'stay';
  }

  const contents = hasFiles ? 'Files as this turn left them.' : 'Committed files only.';
  const places = [
    [true, 'New worktree', canBranch ? contents : 'Needs a first commit.'],
    [false, 'Same folder', 'Files as they are now.'],
  ] as const;
  return (
    <FormDialog title="Fork from this turn" submitLabel="Fork" submit={submit}>
      <p className="muted">A new session goes on from here, knowing all that came before. This one stays as it is.</p>
      <div className="field-pair" role="radiogroup" aria-label="Where">
        {places.map(([value, label, detail]) => (
          <Choice
            key={label}
            type="radio"
            name="where"
            checked={inWorktree === value}
            disabled={value && !canBranch}
            onChange={() => setWantsWorktree(value)}
            detail={detail}
          >
            {label}
          </Choice>
        ))}
      </div>
      {inWorktree && (
        <LabelledField label="Branch">
          <input
            className="field"
            type="text"
            data-autofocus
            spellCheck={false}
            placeholder={named}
            value={made?.branch ?? typed}
            readOnly={made !== undefined}
            onChange={({ target }) => setTyped(target.value)}
          />
        </LabelledField>
      )}
    </FormDialog>
  );
}
