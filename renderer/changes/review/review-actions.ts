import type { Hunk } from '../../../shared/changes.ts';
import { withTrustedFilters } from '../../launch/launch.ts';
import { invoke } from '../../state/api.ts';
import { openDialog } from '../../state/dialogs.ts';
import { showNotice, showProblem } from '../../state/toasts.ts';
import { type FileInReview, inputFor } from './file-diffs.ts';

/** It asks nothing first, since it can be undone. */
export async function revert(target: FileInReview, hunk?: Hunk): Promise<void> {
  const part = hunk && { old: hunk.old, new: hunk.new };
  const result = await withTrustedFilters(() => invoke('revert', { ...inputFor(target), hunk: part }));
  if (result.ok) showNotice(`Reverted ${hunk ? 'a hunk of ' : ''}${target.file.path}. Undo revert takes that back.`);
  else showProblem(result.problem);
}

export function commit({ sessionId, file: { path, oldPath, ids } }: FileInReview, hunk?: Hunk): void {
  const part = hunk && { path, ids, hunk: { old: hunk.old, new: hunk.new } };
  openDialog({ kind: 'commit', sessionId, only: oldPath ? [oldPath, path] : [path], part });
}
