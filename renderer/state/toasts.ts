import { create } from 'zustand';
import type { Problem } from '../../shared/problem.ts';

const MAX_PROBLEMS = 3;
const NOTICE_MS = 5000;

export const useToasts = create<{ problems: Problem[]; notice?: string }>(() => ({ problems: [] }));

export function showProblem(problem: Problem): void {
  useToasts.setState(({ problems }) => ({
    problems: [...problems.filter((shown) => shown.message !== problem.message), problem].slice(-MAX_PROBLEMS),
  }));
}

/** Shows what an action fell short of. More than fit are shown as one, so that none is dropped. */
export function showWarnings(warnings: Problem[]): void {
  if (warnings.length <= MAX_PROBLEMS) return warnings.forEach(showProblem);
  const detail = warnings.map((each) => [each.message, each.hint, each.detail].filter(Boolean).join('\n')).join('\n\n');
  showProblem({ message: `${warnings.length} things need your attention.`, detail });
}

export function dismissProblems(which: (problem: Problem) => boolean = () => true): void {
  useToasts.setState(({ problems }) => ({ problems: problems.filter((problem) => !which(problem)) }));
}

let noticeTimer: number | undefined;

/** Shows a short message that goes away by itself. An empty one clears it. */
export function showNotice(notice: string): void {
  useToasts.setState({ notice });
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => useToasts.setState({ notice: undefined }), NOTICE_MS);
}
