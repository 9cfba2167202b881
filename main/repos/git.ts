import { devNull } from 'node:os';
import { ProblemError } from '../../shared/problem.ts';
import type { RepoStatus } from '../../shared/repo.ts';
import { type Environment, type ProgramResult, runProgram } from '../common/run-program.ts';
import { without } from '../common/user-environment.ts';

const LIMIT_MS = 30_000;
const LOCATION_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG_(COUNT|KEY_|VALUE_|PARAMETERS))/;
const INERT: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['commit.gpgSign', 'false'],
];

/** The system's git, kept from running anything that a repository configures. */
export class Git {
  readonly #environment: () => Promise<Environment>;

  constructor(environment: () => Promise<Environment>) {
    this.#environment = environment;
  }

  async run(folder: string, args: string[]): Promise<string> {
    // Comparing or adding a file runs its filter, and only the filter's name can switch it off.
    const { stdout: keys } = await this.#spawn(
      folder,
      ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'],
      [],
    );
    const filters = keys.split('\0').filter(Boolean);
    const { code, stdout, stderr } = await this.#spawn(
      folder,
      args,
      filters.map((key) => [key, key.endsWith('.required') ? 'false' : '']),
    );
    if (code !== 0) throw new Error(stderr.trim().replace(/^(fatal|error): /, '') || `git ${args[0]} failed.`);
    return stdout;
  }

  /** For a command that only lists names. Nothing if it fails. */
  async list(folder: string, args: string[], separator = '\0'): Promise<string[] | undefined> {
    const result = await this.#spawn(folder, args, []).catch(() => undefined);
    return result?.code === 0 ? result.stdout.split(separator).filter(Boolean) : undefined;
  }

  /** The top of the working tree that holds this folder, if there is one. */
  async topLevel(folder: string): Promise<string | undefined> {
    const { code, stdout } = await this.#spawn(folder, ['rev-parse', '--show-toplevel'], []);
    return code === 0 ? stdout.replace(/\r?\n$/, '') : undefined;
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

  async #spawn(folder: string, args: string[], overrides: [string, string][]): Promise<ProgramResult> {
    const config = [...INERT, ...overrides];
    const env: Environment = {
      ...without(await this.#environment(), LOCATION_VARIABLE),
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
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    };
    return runProgram('git', ['-C', folder, ...args], { env, timeoutMs: LIMIT_MS }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT'
          ? new ProblemError({ message: 'git was not found.', hint: 'Install git, then try again.' })
          : error;
      },
    );
  }
}
