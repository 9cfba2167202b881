import { type Detection, effortsOf } from '../../../shared/agent.ts';
import { ProblemError } from '../../../shared/problem.ts';

/** Where the agent lists no levels, as with a provider of the user's own, it is left to judge. */
export function requireEffort(agent: Detection, model: string | undefined, effort: string | undefined): void {
  const offered = effortsOf(agent, model);
  if (!effort || offered.length === 0 || offered.includes(effort)) return;
  throw new ProblemError({
    message: `This model has no reasoning effort "${effort}".`,
    hint: `Choose one of these: ${offered.join(', ')}.`,
  });
}
