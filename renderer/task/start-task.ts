import type { Result } from '../../shared/problem.ts';
import type { BranchChoice, Workplace } from '../../shared/task.ts';
import { launchFromForm, type NewTarget, withTrustedFilters } from '../launch/launch.ts';
import { saveSetup } from '../repo/RepoSetupFields.tsx';
import { invoke } from '../state/api.ts';
import { showWarnings } from '../state/toasts.ts';
import type { SubmitResult } from '../ui/FormDialog.tsx';
import { choosePlace, saveText, taskStarted, useTaskDraft } from './draft.ts';

export type Source =
  | { kind: 'here' }
  | { kind: 'new'; base: string; branch: string }
  | ({ kind: 'branch' } & BranchChoice)
  | { kind: 'pull'; number: number };

function prepare(repoPath: string, source: Source, fetch: boolean): Promise<Result<Workplace>> {
  switch (source.kind) {
    case 'here':
      return Promise.resolve({ ok: true, value: { warnings: [] } });
    case 'new':
      return invoke('createWorktree', { repoPath, base: source.base, branch: source.branch, fetch });
    case 'branch':
      return invoke('checkOutBranch', { repoPath, name: source.name, remote: source.remote, fetch });
    case 'pull':
      return invoke('checkOutPull', { repoPath, number: source.number });
  }
}

/** The form keeps all that it holds until a session has the task. */
export async function startTask(target: NewTarget, source: Source, fetch: boolean): Promise<SubmitResult> {
  const { repoPath, subfolder } = target;
  const draft = useTaskDraft.getState();
  saveText();
  const unsaved = await saveSetup(repoPath, subfolder, draft.places[repoPath]?.setup);
  if (unsaved) return unsaved;
  const prepared = await withTrustedFilters(() => prepare(repoPath, source, fetch));
  if (!prepared.ok) return prepared.problem;
  const { worktree, warnings } = prepared.value;
  const launched = await launchFromForm({ ...target, worktree: worktree?.path });
  showWarnings(warnings);
  if (launched.ok && launched.value) return taskStarted(draft, repoPath);
  // The worktree exists by now, and the next try must not make another.
  if (source.kind === 'new') {
    choosePlace(repoPath, { existing: source.branch, branch: undefined });
    useTaskDraft.setState({ where: 'branch' });
  }
  return launched.ok ? 'stay' : launched.problem;
}
