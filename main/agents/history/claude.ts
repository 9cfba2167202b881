import { join } from 'node:path';
import { z } from 'zod';
import type { Usage } from '../../../shared/session.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { totalsOf } from '../claude/stream.ts';
import { resultMessage } from '../claude/wire.ts';
import { listClaude } from './claude-list.ts';
import { readClaude } from './claude-read.ts';
import type { History } from './history.ts';
import { fileLines } from './json-lines.ts';
import { tokenOf } from './resume.ts';

/** The running totals, which Claude Code saves as it exits and takes up again as it resumes. */
const costState = z.object({
  type: z.literal('cost-state'),
  totalCostUSD: z.number(),
  modelUsage: resultMessage.shape.modelUsage,
});

const configOf = ({ env }: AgentEnvironment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');

export const claudeHistory: History = {
  list: (environment, folder) =>
    listClaude(configOf(environment), folder, environment.env.CLAUDE_CODE_PROJECT_DIR_NAME),
  read(environment, { file, folder, startedAt }) {
    const places = { cwd: folder, home: homeOf(environment.env), config: configOf(environment) };
    return readClaude(() => fileLines(file), places, startedAt);
  },
  async resumeToken({ id, file }) {
    let totals: Usage | undefined;
    for await (const line of fileLines(file)) {
      const saved = costState.safeParse(line).data;
      if (saved)
        totals = totalsOf({ is_error: false, total_cost_usd: saved.totalCostUSD, modelUsage: saved.modelUsage });
    }
    return tokenOf(id, totals);
  },
};
