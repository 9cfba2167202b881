import { join } from 'node:path';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { listClaude } from './claude-list.ts';
import { readClaude } from './claude-read.ts';
import type { History } from './history.ts';
import { fileLines } from './json-lines.ts';

const configOf = ({ env }: AgentEnvironment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');

export const claudeHistory: History = {
  list: (environment, folder) =>
    listClaude(configOf(environment), folder, environment.env.CLAUDE_CODE_PROJECT_DIR_NAME),
  read(environment, { file, folder, startedAt }) {
    const places = { cwd: folder, home: homeOf(environment.env), config: configOf(environment) };
    return readClaude(() => fileLines(file), places, startedAt);
  },
};
