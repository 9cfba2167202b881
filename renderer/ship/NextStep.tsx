import { ArrowUp, GitMerge, GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/session.ts';
import { isOpen, stageOf } from '../../shared/ship.ts';
import { runCommand } from '../commands/commands.ts';
import { useWorktree } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { useWork } from './useWork.ts';

const STEPS = {
  push: { label: 'Push', icon: ArrowUp },
  pullRequest: { label: 'Pull request…', icon: GitPullRequest },
  merge: { label: 'Merge…', icon: GitMerge },
};

/** Once everything is committed, the step that usually follows. */
export function NextStep({ session }: { session: Session }): ReactNode {
  const work = useWork(session);
  const worktree = useWorktree(session.folder);
  const stage = stageOf({ work, pull: session.pull });
  const needsNoPull = isOpen(session.pull) || work?.branch === work?.base;
  let step: keyof typeof STEPS | undefined;
  if (stage === 'unpushed' && needsNoPull) step = 'push';
  else if ((stage === 'unpushed' || stage === 'pushed') && !needsNoPull) step = 'pullRequest';
  else if (stage === 'committed' && worktree) step = 'merge';
  return (
    step && (
      <Button variant="primary" icon={STEPS[step].icon} onClick={() => runCommand(step)}>
        {STEPS[step].label}
      </Button>
    )
  );
}
