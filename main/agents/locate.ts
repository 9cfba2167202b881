import { dirname } from 'node:path';
import semver from 'semver';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { expandHome } from '../common/paths.ts';
import type { AgentProcess } from '../process/agent-process.ts';
import { findProgram, whereSought } from '../process/find-program.ts';
import type { Environment, ProgramResult } from '../process/run-program.ts';
import { homeOf, pathFolders, without, withPath } from '../process/user-environment.ts';
import type { AgentEnvironment } from './adapter.ts';

const VERSION_LIMIT_MS = 30_000;

export interface Program {
  name: string;
  command: string;
  /** The command that installs or updates it. */
  install?: string;
  minimumVersion?: string;
}

export interface Cli {
  path: string;
  env: Environment;
  /** Starts it for a session. `moreEnv` is added to `env`. */
  start(args: string[], cwd: string, moreEnv?: Environment): Promise<AgentProcess>;
  run(args: string[], timeoutMs: number): Promise<ProgramResult>;
}

/** Variables that switch an agent's approvals off. */
const BYPASS_VARIABLE = /^(COPILOT_ALLOW_ALL|OPENCODE_PERMISSION|GEMINI_YOLO_MODE)$/i;

export class CliMissing extends ProblemError {}

function cliAt(path: string, { name }: Program, { env: given, spawner, log }: AgentEnvironment): Cli {
  // A version manager keeps `node` beside the CLIs that need it.
  const env = withPath(without(given, BYPASS_VARIABLE), [...pathFolders(given), dirname(path)]);
  return {
    path,
    env,
    start: (args, cwd, moreEnv) => spawner.start({ name, path, args, cwd, env: { ...env, ...moreEnv }, log }),
    run: (args, timeoutMs) => spawner.run(path, args, { env, timeoutMs }),
  };
}

export async function locateCli(program: Program, environment: AgentEnvironment): Promise<Cli> {
  const { env, configuredPath } = environment;
  const wanted = expandHome(configuredPath?.trim() || program.command, homeOf(env));
  const path = await findProgram(wanted, env);
  if (path) return cliAt(path, program, environment);
  if (configuredPath?.trim()) {
    const hint = 'Choose its file in Settings, or clear the path there to search your PATH.';
    throw new CliMissing({ message: `${program.name} is not a program at ${configuredPath}.`, hint });
  }
  const install = program.install ? `Install it with \`${program.install}\`` : 'Install it';
  throw new CliMissing({
    message: `${program.name} was not found.`,
    hint: `${install}, or choose its file in Settings.`,
    detail: whereSought(wanted, env),
  });
}

/** Returns the version that the program reports, and refuses one that is too old. */
export async function checkVersion(program: Program, cli: Cli): Promise<string> {
  const result = await cli.run(['--version'], VERSION_LIMIT_MS).catch((error) => ({
    code: null,
    stdout: '',
    stderr: messageOf(error),
  }));
  const version = result.code === 0 ? semver.coerce(result.stdout)?.version : undefined;
  if (!version) {
    throw new ProblemError({
      message: `${program.name} is installed but does not run.`,
      hint: `Check \`${cli.path} --version\` in a terminal.`,
      detail: (result.stderr || result.stdout).trim().slice(-1000) || undefined,
    });
  }
  if (program.minimumVersion && semver.lt(version, program.minimumVersion)) {
    throw new ProblemError({
      message: `${program.name} ${version} is too old: Gatehouse needs ${program.minimumVersion} or later.`,
      hint: program.install && `Update it with \`${program.install}\`.`,
    });
  }
  return version;
}
