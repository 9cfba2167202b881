import type { ReactNode } from 'react';
import type { BranchStatus } from '../../shared/changes.ts';
import { plural } from '../../shared/text.ts';
import { Note } from '../ui/Note.tsx';

export function UncommittedWarning({ branchStatus }: { branchStatus?: BranchStatus }): ReactNode {
  const count = branchStatus?.uncommitted.length ?? 0;
  return (
    count > 0 && (
      <Note
        level="warning"
        problem={{ message: `${plural(count, 'file has', 'files have')} uncommitted changes, which will stay behind.` }}
      />
    )
  );
}
