import type { Log } from '../../common/log.ts';
import type { Cli, Program } from '../locate.ts';
import { AgentProcess } from '../../process/agent-process.ts';

export const PROGRAM: Program = {
  name: 'Claude Code',
  command: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code@latest',
  minimumVersion: '2.1.248',
};

export function spawnClaude({ path, env }: Cli, cwd: string, args: string[], log: Log): Promise<AgentProcess> {
  const streamArgs = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  return AgentProcess.start({ name: PROGRAM.name, path, env, cwd, log, args: [...streamArgs, ...args] });
}
