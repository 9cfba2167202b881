import { devNull } from 'node:os';
import { ProblemError } from '../../shared/problem.ts';
import type { RepoStatus } from '../../shared/repo.ts';
import { type Environment, type ProgramResult, runProgram } from '../process/run-program.ts';
import { without } from '../process/user-environment.ts';
import { locateGit } from './git-location.ts';

const LIMIT_MS = 30_000;
/** Hooks run test suites, and checkouts can be large. */
export const LONG_LIMIT_MS = 10 * 60_000;
const LOCATION_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG_(COUNT|KEY_|VALUE_|PARAMETERS))/;
const INERT: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['commit.gpgSign', 'false'],
  ['log.showSignature', 'false'],
];

export interface GitOptions {
  env?: Environment;
  input?: string;
  encoding?: 'latin1';
  timeoutMs?: number;
}

export const split = (output: string, separator = '\0'): string[] => output.split(separator).filter(Boolean);

export function outputOf({ code, stdout, stderr }: ProgramResult): string {
  if (code === 0) return stdout;
  throw new ProblemError({
    message: `git: ${
      stderr
        .trim()
        .replace(/^(fatal|error): /, '')
        .slice(0, 1000) || 'it failed.'
    }`,
  });
}

/** The system's git. Only `asUser` runs anything that a repository configures. */
export class Git {
  readonly #environment: () => Promise<Environment>;

  constructor(environment: () => Promise<Environment>) {
    this.#environment = environment;
  }

  /** For a command that reads or writes files. With `usersFilters`, those of the user's own, such as LFS, stay on. */
  async run(folder: string, args: string[], options: GitOptions & { usersFilters?: boolean } = {}): Promise<string> {
    // Comparing or adding a file runs its filter, and only the filter's name can switch it off.
    const listing = await this.exec(folder, [
      'config',
      '-z',
      '--show-scope',
      '--name-only',
      '--get-regexp',
      '^filter\\.',
    ]);
    const filters = [...listing.stdout.matchAll(/([^\0]+)\0([^\0]+)\0/g)]
      .filter(([, scope]) => !options.usersFilters || (scope !== 'global' && scope !== 'system'))
      .map(([, , key = '']): [string, string] => [key, key.endsWith('.required') ? 'false' : '']);
    return outputOf(await this.exec(folder, args, options, filters));
  }

  /** For a command that only lists names. Nothing if it fails. */
  async list(folder: string, args: string[], separator = '\0'): Promise<string[] | undefined> {
    const result = await this.exec(folder, args).catch(() => undefined);
    return result?.code === 0 ? split(result.stdout, separator) : undefined;
  }

  /** For a command that prints one name. Nothing if it fails. */
  async value(folder: string, args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.exec(folder, args);
    return code === 0 ? stdout.replace(/\r?\n$/, '') : undefined;
  }

  /** The top of the working tree that holds this folder, if there is one. */
  topLevel(folder: string): Promise<string | undefined> {
    return this.value(folder, ['rev-parse', '--show-toplevel']);
  }

  async branch(folder: string): Promise<string | undefined> {
    return (await this.value(folder, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
  }

  async status(folder: string): Promise<RepoStatus> {
    const output = await this.run(folder, [
      'status',
      '--porcelain=v2',
      '--branch',
      '--no-ahead-behind',
      '--ignore-submodules=dirty',
    ]);
    const header = (name: string): string => new RegExp(`^# branch\\.${name} (.*)$`, 'm').exec(output)?.[1] ?? '';
    const branch = header('head') === '(detached)' ? `detached at ${header('oid').slice(0, 7)}` : header('head');
    return { kind: 'git', branch, changedFiles: output.match(/^[12u?] /gm)?.length ?? 0 };
  }

  /** Each path with git's two letters for it. */
  async uncommitted(folder: string, ...flags: string[]): Promise<{ path: string; status: string }[]> {
    const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', ...flags];
    return split(await this.run(folder, args)).map((line) => ({ status: line.slice(0, 2), path: line.slice(3) }));
  }

  /** Filters stay on, so this is for commands that touch no file, or whose attributes name none. */
  exec(
    folder: string,
    args: string[],
    options: GitOptions = {},
    overrides: [string, string][] = [],
  ): Promise<ProgramResult> {
    const config = [...INERT, ...overrides];
    const common = args[0] === 'init' || options.env?.GIT_DIR ? undefined : locateGit(folder)?.common;
    const env = {
      ...(common && { GIT_COMMON_DIR: common }),
      // Unlike `-c`, these take a key that contains "=".
      GIT_CONFIG_COUNT: String(config.length),
      ...Object.fromEntries(
        config.flatMap(([key, value], index) => [
          [`GIT_CONFIG_KEY_${index}`, key],
          [`GIT_CONFIG_VALUE_${index}`, value],
        ]),
      ),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
      LC_ALL: 'C',
      ...options.env,
    };
    return this.#spawn(folder, args, { ...options, env });
  }

  /** As in the user's terminal, with hooks, signing and the network. Only for what the person has asked for. */
  async asUser(folder: string, args: string[], input?: string): Promise<ProgramResult> {
    // It is not pinned, since hooks would inherit that.
    const stray = locateGit(folder)?.stray;
    if (stray)
      throw new ProblemError({
        message: `${stray} sends git to another folder's config and hooks, and git did not write it.`,
        hint: 'Look at where it leads, remove it, then try again.',
      });
    return this.#spawn(folder, args, { input, timeoutMs: LONG_LIMIT_MS, env: { GIT_EDITOR: 'true' } });
  }

  async #spawn(
    folder: string,
    args: string[],
    { env, input, encoding, timeoutMs = LIMIT_MS }: GitOptions,
  ): Promise<ProgramResult> {
    const all = { ...without(await this.#environment(), LOCATION_VARIABLE), GIT_TERMINAL_PROMPT: '0', ...env };
    return runProgram('git', ['-C', folder, ...args], { env: all, input, encoding, timeoutMs }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT'
          ? new ProblemError({ message: 'git was not found.', hint: 'Install git, then try again.' })
          : error;
      },
    );
  }
}
