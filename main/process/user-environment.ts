import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { messageOf } from '../../shared/problem.ts';
import type { Log } from '../common/log.ts';
import { type Environment, runProgram } from './run-program.ts';

const PROBE_LIMIT_MS = 10_000;
const ELECTRON_VARIABLE =
  /^(ELECTRON_|ORIGINAL_XDG_CURRENT_DESKTOP$|CHROME_DESKTOP$|GATEHOUSE_(TEST_|HOME$)|FC_FONTATIONS$|NO_AT_BRIDGE$|GDK_BACKEND$)/;
const NPM_RUN_VARIABLE = /^(npm_|INIT_CWD$|NODE$|COLOR$)/;
const NPM_RUN_FOLDER = /[/\\](node_modules[/\\]\.bin|node-gyp-bin)$/;
const PROBE_VARIABLE = /^(_|SHLVL|PWD|OLDPWD|GATEHOUSE_RUN_\w+)$/;

export const pathFolders = (env: Environment): string[] => (env.PATH ?? '').split(delimiter).filter(Boolean);

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME ?? env.USERPROFILE ?? homedir();

export function withPath(env: Environment, folders: string[]): Environment {
  return { ...env, PATH: [...new Set(folders)].join(delimiter) };
}

export function without(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}

/** Undoes what Electron and `npm start` add. nvm refuses to load under npm's variables. */
function inheritedByUser(inherited: NodeJS.ProcessEnv): Environment {
  let env: Environment = {};
  for (const [name, value] of Object.entries(inherited)) {
    if (value !== undefined) env[process.platform === 'win32' && /^path$/i.test(name) ? 'PATH' : name] = value;
  }
  if (env.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = env.ORIGINAL_XDG_CURRENT_DESKTOP;
  if (env.npm_lifecycle_event) {
    const folders = pathFolders(env).filter((folder) => !NPM_RUN_FOLDER.test(folder));
    env = withPath(without(env, NPM_RUN_VARIABLE), folders);
  }
  return without(env, ELECTRON_VARIABLE);
}

function probeArguments(shell: string, script: string): string[] {
  const name = basename(shell);
  if (name === 'csh' || name === 'tcsh') return ['-i', '-c', script];
  // A login bash skips .bashrc, where nvm puts itself, and that is the file a Linux terminal reads.
  if (name === 'bash' && process.platform === 'linux') return ['-l', '-c', 'exec "$0" -i -c "$1"', shell, script];
  return ['-i', '-l', '-c', script];
}

async function askLoginShell(env: Environment): Promise<Environment> {
  const shell = env.SHELL || userInfo().shell || '/bin/sh';
  const marker = randomUUID();
  const args = probeArguments(shell, `echo ${marker}; /usr/bin/env -0; echo ${marker}`);
  const { stdout } = await runProgram(shell, args, { env, cwd: env.HOME, timeoutMs: PROBE_LIMIT_MS });
  const listing = new RegExp(`${marker}\\r?\\n(.*\\0)${marker}`, 's').exec(stdout)?.[1];
  if (!listing) throw new Error(`${shell} printed no environment.`);
  const entries = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
  return without(Object.fromEntries(entries) as Environment, PROBE_VARIABLE);
}

/** Where installers put CLIs, for shells that load their version manager lazily or cannot be asked. */
async function usualFolders(env: Environment): Promise<string[]> {
  const home = homeOf(env);
  const local = join(home, '.local', 'bin');
  if (process.platform === 'win32') return [local, join(env.APPDATA ?? home, 'npm')];
  const nvm = join(env.NVM_DIR ?? join(home, '.nvm'), 'versions', 'node');
  const versions = await readdir(nvm).catch(() => []);
  versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const homebrew = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  return [local, ...homebrew, ...versions.map((version) => join(nvm, version, 'bin'))];
}

/** The environment that the user's terminal would have, however the app was started. */
export class UserEnvironment {
  readonly #inherited: Environment;
  readonly #log: Log;
  #resolved?: Promise<Environment>;

  constructor(inherited: NodeJS.ProcessEnv, log: Log) {
    this.#inherited = inheritedByUser(inherited);
    this.#log = log;
  }

  get(): Promise<Environment> {
    return (this.#resolved ??= this.#resolve());
  }

  /** Makes the next `get` ask the shell again, after the user has installed or changed something. */
  forget(): void {
    this.#resolved = undefined;
  }

  async #resolve(): Promise<Environment> {
    let env = this.#inherited;
    try {
      if (process.platform !== 'win32') env = await askLoginShell(env);
    } catch (error) {
      this.#log.warn(`Using the inherited environment: ${messageOf(error)}`);
    }
    return withPath(env, [...pathFolders(env), ...pathFolders(this.#inherited), ...(await usualFolders(env))]);
  }
}
