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
