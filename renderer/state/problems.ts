import { create } from 'zustand';
import type { Problem } from '../../shared/problem.ts';

const MOST_SHOWN = 3;

export const useProblems = create<{ problems: Problem[] }>(() => ({ problems: [] }));

export function showProblem(problem: Problem): void {
  useProblems.setState(({ problems }) => ({
    problems: [...problems.filter((shown) => shown.message !== problem.message), problem].slice(-MOST_SHOWN),
  }));
}

export function dismissProblems(which: (problem: Problem) => boolean = () => true): void {
  useProblems.setState(({ problems }) => ({ problems: problems.filter((problem) => !which(problem)) }));
}
