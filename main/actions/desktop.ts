import type { Problem } from '../../shared/problem.ts';

/** What actions need of the window and the system around it. */
export interface Desktop {
  /** Resolves with nothing if the person cancels. */
  askWhereToSave(name: string): Promise<string | undefined>;
  /** Opens a path with its default program. Resolves with why that failed, or with an empty string. */
  openPath(path: string): Promise<string>;
  showInFileManager(path: string): void;
  showProblem(problem: Problem): void;
}
