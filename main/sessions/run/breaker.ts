import type { Problem } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';

const MOST_CRASHES = 5;
const WINDOW_MINUTES = 10;

type Crashing = Pick<Session, 'id' | 'repoPath' | 'agentId'>;

const keyOf = ({ agentId, repoPath }: Crashing): string => JSON.stringify([agentId, repoPath]);

/** Stops the restarts of an agent that keeps crashing in a repository. A session's first crash is always restarted. */
export class Breaker {
  readonly #crashes = new Map<string, { sessionId: string; at: number }[]>();

  /** Counts a crash, and returns why there will be no restart if that is so. */
  crashed(session: Crashing, now: number): Problem | undefined {
    const earlier = (this.#crashes.get(keyOf(session)) ?? []).filter(
      ({ at }) => Math.abs(now - at) < WINDOW_MINUTES * 60_000,
    );
    this.#crashes.set(keyOf(session), [...earlier, { sessionId: session.id, at: now }]);
    if (earlier.length + 1 < MOST_CRASHES || !earlier.some(({ sessionId }) => sessionId === session.id))
      return undefined;
    return {
      message: `This agent crashed ${MOST_CRASHES} times in ${WINDOW_MINUTES} minutes in this repository, so it has not been restarted.`,
      hint: 'Check its output, then choose Try again.',
    };
  }

  reset(session: Crashing): void {
    this.#crashes.delete(keyOf(session));
  }
}
