import type { RiskLevel } from './action.ts';
import type { Capabilities } from './agent.ts';
import type { Problem } from './problem.ts';

/** A model's opinion of one call: the guardian's, or that of an agent's own reviewer. */
export interface Review {
  reviewer: string;
  status: 'in-progress' | 'approved' | 'denied' | 'aborted' | 'timed-out' | 'failed';
  risk?: RiskLevel;
  /** From 0, harmless, to 100. */
  score?: number;
  rationale?: string;
  costUsd?: number;
  tokens?: number;
}

export const reviewerWarning = ({ ownReviewer }: Capabilities): Problem => ({
  message: `Your rules do not hold in ${ownReviewer} mode.`,
  hint: "Calls inside the agent's sandbox run unreviewed, and its reviewer decides the rest. Gatehouse records them, but cannot stop them.",
});
