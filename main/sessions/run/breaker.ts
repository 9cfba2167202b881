import type { Problem } from '../../../shared/problem.ts';

const MOST_CRASHES = 5;
const WINDOW_MINUTES = 10;

/** Stops restarts in a repository whose agents keep crashing. */
export class Breaker {
  readonly #crashes = new Map<string, number[]>();

  /** Counts a crash, and returns why there will be no restart if that is so. */
  crashed(repoPath: string, now: number): Problem | undefined {
    const recent = [...(this.#crashes.get(repoPath) ?? []).filter((at) => now - at < WINDOW_MINUTES * 60_000), now];
    this.#crashes.set(repoPath, recent);
    if (recent.length < MOST_CRASHES) return undefined;
    return {
      message: `Agents crashed ${MOST_CRASHES} times in ${WINDOW_MINUTES} minutes in this repository, so restarts have stopped.`,
      hint: 'Check the output below, then choose Try again.',
    };
  }

  reset(repoPath: string): void {
    this.#crashes.delete(repoPath);
  }
}
