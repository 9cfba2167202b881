import { z } from 'zod';
import { addUsage, NO_USAGE, type Usage } from '../../../shared/session.ts';
import type { resultMessage } from './wire.ts';

const progress = z.object({
  sessionId: z.string().optional(),
  /** Claude Code reports running totals, which carry over into a resumed session. */
  totals: z.object({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number() }),
});
export type Progress = z.infer<typeof progress>;

export const readProgress = (token: string | undefined): Progress =>
  token ? progress.parse(JSON.parse(token)) : { totals: NO_USAGE };

export function totalsOf(result: z.infer<typeof resultMessage>): Usage {
  const perModel = Object.values(result.modelUsage).map((used) => ({
    inputTokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
    outputTokens: used.outputTokens,
    costUsd: 0,
  }));
  return perModel.reduce(addUsage, { ...NO_USAGE, costUsd: result.total_cost_usd });
}
