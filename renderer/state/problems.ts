import { create } from 'zustand';
import type { Problem } from '../../shared/problem.ts';

const MOST_SHOWN = 3;
const NEWS_MS = 5000;

export const useProblems = create<{ problems: Problem[]; news?: string }>(() => ({ problems: [] }));

export function showProblem(problem: Problem): void {
  useProblems.setState(({ problems }) => ({
    problems: [...problems.filter((shown) => shown.message !== problem.message), problem].slice(-MOST_SHOWN),
  }));
}

export function dismissProblems(which: (problem: Problem) => boolean = () => true): void {
  useProblems.setState(({ problems }) => ({ problems: problems.filter((problem) => !which(problem)) }));
}

/** Says for a moment that something has worked. */
export function showNews(news: string): void {
  useProblems.setState({ news });
  setTimeout(() => useProblems.getState().news === news && useProblems.setState({ news: undefined }), NEWS_MS);
}
