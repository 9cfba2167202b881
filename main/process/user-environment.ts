import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { posix, win32 } from 'node:path';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Log } from '../common/log.ts';
import { inheritedByUser } from './inherited-environment.ts';
import { askLoginShell, type ShellAnswer } from './login-shell.ts';
import type { Environment } from './run-program.ts';
import { homeOf, pathFolders, withPath } from './variables.ts';

export { homeOf, pathFolders, without, withPath } from './variables.ts';

/** Those under the home folder that count only if they exist. */
const INSTALLERS_FOLDERS = ['.claude/local', '.opencode/bin', '.bun/bin', '.volta/bin', '.npm-global/bin'];

/** Where installers put CLIs, for shells that load their version manager lazily or cannot be asked. */
export async function usualFolders(env: Environment, platform: NodeJS.Platform): Promise<string[]> {
  const paths = platform === 'win32' ? win32 : posix;
  const home = homeOf(env);
  const local = paths.join(home, '.local', 'bin');
  const installed = INSTALLERS_FOLDERS.map((folder) => paths.join(home, folder)).filter(existsSync);
  if (platform === 'win32') {
    const winget = paths.join(env.LOCALAPPDATA ?? home, 'Microsoft', 'WinGet', 'Links');
    return [local, paths.join(env.APPDATA ?? home, 'npm'), winget, ...installed];
  }
  const nvm = paths.join(env.NVM_DIR ?? paths.join(home, '.nvm'), 'versions', 'node');
  const versions = await readdir(nvm).catch(() => []);
  versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const homebrew = platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  return [local, ...homebrew, ...installed, ...versions.map((version) => paths.join(nvm, version, 'bin'))];
}

/** The environment that the user's terminal would have, however the app was started. */
export class UserEnvironment {
  readonly #inherited: Environment;
  readonly #log: Log;
  readonly #platform: NodeJS.Platform;
  #resolved?: Promise<ShellAnswer>;

  constructor(inherited: NodeJS.ProcessEnv, log: Log, platform = process.platform) {
    this.#inherited = inheritedByUser(inherited, platform);
    this.#log = log;
    this.#platform = platform;
  }

  /** The shell that is asked. Windows gives every app the user's whole environment, so none is there. */
  get shell(): string | undefined {
    return this.#platform === 'win32' ? undefined : this.#inherited.SHELL || userInfo().shell || '/bin/sh';
  }

  async get(): Promise<Environment> {
    return (await this.#answer()).env;
  }

  /** Why `get` may lack some of what a terminal has. */
  async problem(): Promise<Problem | undefined> {
    return (await this.#answer()).problem;
  }

  /** Makes the next `get` ask the shell again, after the user has installed or changed something. */
  forget(): void {
    this.#resolved = undefined;
  }

  #answer(): Promise<ShellAnswer> {
    return (this.#resolved ??= this.#resolve());
  }

  async #resolve(): Promise<ShellAnswer> {
    const platform = this.#platform;
    let inherited = this.#inherited;
    // Started from a terminal in a project, the app must not carry that project's variables into every other.
    if (inherited.DIRENV_DIFF) inherited = await (await import('./folder-tools.ts')).leaveDirenv(inherited);
    let answer: ShellAnswer = { env: inherited };
    try {
      if (this.shell) answer = await askLoginShell(this.shell, inherited, platform);
    } catch (error) {
      answer.problem = problemOf(error);
    }
    const { env, problem } = answer;
    if (problem) this.#log.warn(problem.message, problem.detail ?? '');
    const folders = [env, inherited].flatMap((each) => pathFolders(each, platform));
    return { env: withPath(env, [...folders, ...(await usualFolders(env, platform))], platform), problem };
  }
}
