// The oldest system and git that Gatehouse works with.
import semver from 'semver';
import type { Finding } from '../../../shared/doctor.ts';
import { messageOf } from '../../../shared/problem.ts';
import { findProgram, whereSought } from '../../process/find-program.ts';
import { type Environment, runProgram } from '../../process/run-program.ts';

/** Earlier ones ignore GIT_CONFIG_COUNT, which is how hooks and filters are kept from running in the background. */
const OLDEST_GIT = '2.31.0';
const GIT_LIMIT_MS = 30_000;

/** `oldest` is the kernel's major version. These are Electron's own minimums. */
const SYSTEMS: Partial<Record<NodeJS.Platform, { name: string; oldest: number; needs: string; getGit: string }>> = {
  darwin: {
    name: 'macOS, Darwin',
    oldest: 22,
    needs: 'macOS 13',
    getGit: 'Run `xcode-select --install`, or `brew install git`.',
  },
  win32: { name: 'Windows', oldest: 10, needs: 'Windows 10', getGit: 'Run `winget install Git.Git`.' },
  linux: { name: 'Linux', oldest: 0, needs: 'Linux', getGit: 'On Debian or Ubuntu, run `sudo apt-get install git`.' },
};

export interface Computer {
  platform: NodeJS.Platform;
  arch: string;
  /** The kernel's version. */
  release: string;
}

export function systemFinding({ platform, arch, release }: Computer): Finding {
  const system = SYSTEMS[platform];
  const message = `${system?.name ?? platform} ${release}, ${arch}`;
  const unfit = (why: string, hint: string): Finding => ({
    name: 'System',
    state: 'failed',
    message: `${message} ${why}.`,
    hint,
  });
  if (!system || !['x64', 'arm64'].includes(arch))
    return unfit('is not supported', 'Use macOS, Windows or Linux, on x64 or arm64.');
  if (parseInt(release) < system.oldest) return unfit('is too old', `Update to ${system.needs} or later.`);
  return { name: 'System', state: 'ok', message };
}

export async function gitFinding(env: Environment, platform: NodeJS.Platform): Promise<Finding> {
  const name = 'git';
  const failed = (message: string, detail?: string): Finding => ({
    name,
    state: 'failed',
    message,
    hint: SYSTEMS[platform]?.getGit,
    detail,
  });
  const path = await findProgram(name, env);
  if (!path) return failed('git was not found.', whereSought(name, env));
  const { stdout, stderr } = await runProgram(path, ['--version'], { env, timeoutMs: GIT_LIMIT_MS }).catch((error) => ({
    stdout: '',
    stderr: messageOf(error),
  }));
  const version = semver.coerce(stdout)?.version;
  if (!version) return failed(`${path} does not run.`, stderr.trim() || undefined);
  if (semver.lt(version, OLDEST_GIT))
    return failed(
      `git ${version} at ${path} is too old: Gatehouse needs 2.31 or later to keep a repository's hooks from running.`,
    );
  return { name, state: 'ok', message: `${version}, ${path}` };
}
