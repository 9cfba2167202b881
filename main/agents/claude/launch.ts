import type { Cli, Program } from '../locate.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import type { Environment } from '../../process/run-program.ts';

export const PROGRAM: Program = {
  name: 'Claude Code',
  command: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code@latest',
  minimumVersion: '2.1.248',
};

export function spawnClaude(cli: Cli, cwd: string, args: string[], moreEnv?: Environment): Promise<AgentProcess> {
  const streamArgs = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  return cli.start([...streamArgs, ...args], cwd, moreEnv);
}
