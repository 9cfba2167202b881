import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft, type LucideIcon } from 'lucide-react';
import type { PullState, PullSummary } from '../../shared/ship.ts';
import { plural } from '../../shared/text.ts';
import type { Tone } from '../ui/Badge.tsx';

export const PULL_STATES: Record<PullState, { label: string; icon: LucideIcon; tone: Tone }> = {
  open: { label: 'Open', icon: GitPullRequest, tone: 'accent' },
  draft: { label: 'Draft', icon: GitPullRequestDraft, tone: 'neutral' },
  merged: { label: 'Merged', icon: GitMerge, tone: 'good' },
  closed: { label: 'Closed', icon: GitPullRequestClosed, tone: 'neutral' },
};

export const VERDICTS = { approved: 'Approved', changes: 'Changes requested' };

function checksInWords({ passed, failed, running }: PullSummary['checks']): string | undefined {
  if (failed > 0) return `${plural(failed, 'check')} failed`;
  if (running > 0) return `${plural(running, 'check')} running`;
  return passed > 0 ? 'Checks passed' : undefined;
}

/** What stands between an open pull request and its merge. */
export function standingOf({ checks, review, conflicts, base }: PullSummary): string {
  const facts = [conflicts && `Conflicts with ${base}`, checksInWords(checks), review && VERDICTS[review]];
  return facts.filter(Boolean).join(' · ') || 'No checks or reviews yet';
}
