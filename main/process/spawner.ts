import { AgentProcess, type ProcessOptions } from './agent-process.ts';
import { type ProgramOptions, type ProgramResult, runProgram } from './run-program.ts';

/** The only way in which an adapter starts a process. */
export interface Spawner {
  start(options: ProcessOptions): Promise<AgentProcess>;
  run(command: string, args: string[], options: ProgramOptions): Promise<ProgramResult>;
}

export const systemSpawner: Spawner = { start: (options) => AgentProcess.start(options), run: runProgram };
