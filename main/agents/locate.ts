import { dirname } from 'node:path';
import semver from 'semver';
import which from 'which';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { expandHome } from '../common/paths.ts';
import { type Environment, runProgram } from '../process/run-program.ts';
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
}

/** Variables that switch an agent's approvals off. */
const BYPASS_VARIABLE = /^(COPILOT_ALLOW_ALL|OPENCODE_PERMISSION|GEMINI_YOLO_MODE)$/i;

export class CliMissing extends ProblemError {}

/** Finds the program as a terminal would. Links are not followed, since launchers depend on their own name. */
export async function locateCli(program: Program, { env, configuredPath }: AgentEnvironment): Promise<Cli> {
  const wanted = expandHome(configuredPath?.trim() || program.command, homeOf(env));
  const path = await which(wanted, { path: env.PATH ?? '', pathExt: env.PATHEXT, nothrow: true });
  // A version manager keeps `node` beside the CLIs that need it.
  if (path) return { path, env: withPath(without(env, BYPASS_VARIABLE), [...pathFolders(env), dirname(path)]) };
  if (configuredPath?.trim()) {
    const hint = 'Correct the path in Settings, or clear it to search your PATH.';
    throw new CliMissing({ message: `${program.name} is not a program at ${configuredPath}.`, hint });
  }
  const install = program.install ? `Install it with \`${program.install}\`` : 'Install it';
  throw new CliMissing({ message: `${program.name} was not found.`, hint: `${install}, or set its path in Settings.` });
}

/** Returns the version that the program reports, and refuses one that is too old. */
export async function checkVersion(program: Program, { path, env }: Cli): Promise<string> {
  const result = await runProgram(path, ['--version'], { env, timeoutMs: VERSION_LIMIT_MS }).catch((error) => ({
    code: null,
    stdout: '',
    stderr: messageOf(error),
  }));
  const version = result.code === 0 ? semver.coerce(result.stdout)?.version : undefined;
  if (!version) {
    throw new ProblemError({
      message: `${program.name} is installed but does not run.`,
      hint: `Check \`${path} --version\` in a terminal.`,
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
