import { devNull } from 'node:os';
import { resolve } from 'node:path';
import type { FilterAnswer, FilterQuestion } from '../../shared/trust.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import type { RepoStatus } from '../../shared/repo.ts';
import { realPathOrSelf } from '../common/paths.ts';
import { type Environment, type ProgramResult, runProgram } from '../process/run-program.ts';
import { without } from '../process/user-environment.ts';
import type { Trust } from './filter-trust.ts';
import { type Filters, inspectFilters, type Setting } from './filters.ts';
import { locateGit } from './git-location.ts';

const LIMIT_MS = 30_000;
/** Hooks run test suites, and checkouts can be large. */
export const LONG_LIMIT_MS = 10 * 60_000;
const LOCATION_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG_(COUNT|KEY_|VALUE_|PARAMETERS))/;
const NO_REPOSITORY = /^fatal: (not a git repository \(or any|cannot change to .*: (No such file|Not a directory))/m;

export type Config = [key: string, value: string][];

export const NO_HOOKS: Config = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
];
const INERT: Config = [...NO_HOOKS, ['commit.gpgSign', 'false'], ['log.showSignature', 'false']];

export interface GitOptions {
  env?: Environment;
  input?: string;
  encoding?: 'latin1';
  timeoutMs?: number;
}

/** Real paths. In a linked worktree, `own` holds its index and HEAD, and `common` the rest. */
export interface Checkout {
  top: string;
  own: string;
  common: string;
}

export interface StatusEntry {
  path: string;
  /** git's two letters: the index against HEAD, then the file against the index. */
  status: string;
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

export const detailOf = ({ stdout, stderr }: ProgramResult): string => `${stdout}\n${stderr}`.trim().slice(-2000);

/** The output, or else `problem` with the program's own words as its detail. */
export function succeeded(result: ProgramResult, problem: Problem): string {
  if (result.code === 0) return result.stdout;
  throw new ProblemError({ ...problem, detail: detailOf(result) });
}

/** Turns a time-out into a failed run, for a caller that must then look at what git has done. */
export const asFailure = (error: unknown): ProgramResult => ({ code: null, stdout: '', stderr: messageOf(error) });

/** Unlike `-c`, these variables take a key that contains "=". */
export const variablesOf = (config: Config): Environment => ({
  GIT_CONFIG_COUNT: String(config.length),
  ...Object.fromEntries(
    config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ),
});

/** Only a filter's name can switch it off. */
const switchedOff = (name: string): Config => [
  ...['clean', 'smudge', 'process'].map((key): Config[number] => [`filter.${name}.${key}`, '']),
  [`filter.${name}.required`, 'false'],
];

/** The system's git. Only `asUser` runs a repository's hooks, and its filters need the person's trust. */
export class Git {
  readonly #environment: () => Promise<Environment>;
  readonly #trustIn: (filters: FilterAnswer) => Promise<Trust>;
  /** Added to every command. */
  readonly #extra: { variables: Environment; config: Config };

  constructor(
    environment: () => Promise<Environment>,
    trustIn: (filters: FilterAnswer) => Promise<Trust> = () => Promise.resolve('never asked'),
    extra: { variables: Environment; config: Config } = { variables: {}, config: [] },
  ) {
    this.#extra = extra;
    this.#environment = environment;
    this.#trustIn = trustIn;
  }

  /** The same git, with these variables in each of its processes. */
  with(variables: Environment): Git {
    return new Git(this.#environment, this.#trustIn, {
      ...this.#extra,
      variables: { ...this.#extra.variables, ...variables },
    });
  }

  /** The same git, for work in this folder that the person has not asked for. See `run`. */
  async unasked(folder: string): Promise<Git> {
    const { names, fromTree, question } = await this.filters(folder);
    const config = (question ? names : fromTree).flatMap(switchedOff);
    return new Git(this.#environment, this.#trustIn, { ...this.#extra, config });
  }

  /**
   * For a command that reads or writes files. Filters are off until the repository's are trusted. Those that run code from
   * the working tree also need the person to have `asked`, or a contained command could get out through them.
   */
  async run(folder: string, args: string[], options: GitOptions & { asked?: boolean } = {}): Promise<string> {
    const { names, fromTree, question } = await this.filters(folder);
    const off = question ? names : options.asked ? [] : fromTree;
    return outputOf(await this.exec(folder, args, options, off.flatMap(switchedOff)));
  }

  /** For a command that only lists names, where a failure means no more than "not known". Nothing if it fails. */
  async list(folder: string, args: string[], separator = '\0'): Promise<string[] | undefined> {
    return this.names(folder, args, separator).catch(() => undefined);
  }

  /** For a command that only lists names. It fails with git's reason. */
  async names(folder: string, args: string[], separator = '\0'): Promise<string[]> {
    return split(outputOf(await this.exec(folder, args)), separator);
  }

  /** For a command that prints one name. Nothing if git answers that there is none, which it does with exit code 1. */
  async value(folder: string, args: string[]): Promise<string | undefined> {
    const result = await this.exec(folder, args);
    return result.code === 1 ? undefined : outputOf(result).replace(/\r?\n$/, '');
  }

  /** The id of the commit that has this name, if there is one. */
  commitOf(folder: string, name: string): Promise<string | undefined> {
    return this.value(folder, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`]);
  }

  async isAncestor(folder: string, commit: string, of: string): Promise<boolean> {
    return (await this.value(folder, ['merge-base', '--is-ancestor', commit, of])) !== undefined;
  }

  /** The top of the working tree that holds this folder, if there is one. One that git refuses fails with git's reason. */
  async topLevel(folder: string): Promise<string | undefined> {
    const result = await this.exec(folder, ['rev-parse', '--show-toplevel']);
    return result.code !== 0 && NO_REPOSITORY.test(result.stderr) ? undefined : outputOf(result).replace(/\r?\n$/, '');
  }

  async checkout(folder: string): Promise<Checkout> {
    const asked = ['rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir'];
    const paths = await this.names(folder, asked, '\n');
    const [top = '', own = '', common = ''] = paths.map((path) => realPathOrSelf(resolve(folder, path)));
    return { top, own, common };
  }

  async branch(folder: string): Promise<string | undefined> {
    return (await this.value(folder, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
  }

  async requireBranch(folder: string): Promise<string> {
    const branch = await this.branch(folder);
    if (branch) return branch;
    throw new ProblemError({ message: `${folder} is on no branch.`, hint: 'Make one with `git switch -c <name>`.' });
  }

  /** The settings whose keys match, the one in force last. What `exec` itself sets is left out. */
  async settings(folder: string, keys: string): Promise<Setting[]> {
    const listing = await this.value(folder, ['config', '-z', '--show-scope', '--show-origin', '--get-regexp', keys]);
    const top = locateGit(folder)?.top ?? folder;
    return [...(listing ?? '').matchAll(/([^\0]+)\0file:([^\0]*)\0([^\0\n]+)\n?([^\0]*)\0/g)].map(
      ([, scope, file = '', key = '', value = '']) => ({
        key,
        value,
        file: resolve(top, file),
        users: scope === 'global' || scope === 'system',
      }),
    );
  }

  /** The filters in force, with a question if they are not trusted. Given a `commit`, its version of their scripts counts. */
  async filters(folder: string, commit?: string): Promise<Filters & { question?: FilterQuestion }> {
    const { top = folder, common = folder } = locateGit(folder) ?? {};
    const ask = async (args: string[]): Promise<string | undefined> => {
      const { code, stdout } = await this.exec(top, args);
      return code === 0 ? stdout : undefined;
    };
    const filters = await inspectFilters(await this.settings(folder, '^(filter|lfs)\\.'), { top, common, commit, ask });
    const { entries, fingerprint } = filters;
    const trust = entries.length === 0 ? 'trusted' : await this.#trustIn({ gitFolder: common, fingerprint });
    if (trust === 'trusted') return filters;
    return { ...filters, question: { folder, gitFolder: common, fingerprint, entries, changed: trust === 'changed' } };
  }

  /** Comes before anything that would store or check out the wrong bytes without the filters. */
  async requireFilters(folder: string, commit?: string): Promise<void> {
    const { question } = await this.filters(folder, commit);
    if (!question) return;
    throw new ProblemError({
      message: question.changed
        ? "This repository's git filters have changed since you trusted them."
        : "You have not trusted this repository's git filters.",
      hint: 'Without them git would get its files wrong, so nothing was done. Try again to look at them.',
      untrusted: question,
    });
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

  /** Every changed or new file, by its path from the top. Only for what the person has asked for. */
  async uncommitted(folder: string, ...flags: string[]): Promise<StatusEntry[]> {
    const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', '--untracked-files=all'];
    const output = await this.run(folder, [...args, ...flags], { asked: true, timeoutMs: LONG_LIMIT_MS });
    return split(output).map((line) => ({ status: line.slice(0, 2), path: line.slice(3) }));
  }

  /** Asked of the index, since the letters "DD" in a status can also mean a file that was removed twice. */
  async conflicts(top: string): Promise<string[]> {
    const entries = await this.names(top, ['ls-files', '-z', '--unmerged']);
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  }

  /** Filters stay on, so this is for commands that touch no file, whose attributes name none, or after `requireFilters`. */
  exec(folder: string, args: string[], options: GitOptions = {}, overrides: Config = []): Promise<ProgramResult> {
    const common = args[0] === 'init' || options.env?.GIT_DIR ? undefined : locateGit(folder)?.common;
    const env = {
      ...(common && { GIT_COMMON_DIR: common }),
      ...variablesOf([...INERT, ...this.#extra.config, ...overrides]),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
      LC_ALL: 'C',
      ...options.env,
    };
    return this.#spawn(folder, args, { ...options, env });
  }

  /** As in the user's terminal, with hooks, signing and the network. Only for what the person has asked for. */
  async asUser(
    folder: string,
    args: string[],
    options: GitOptions = {},
    overrides: Config = [],
  ): Promise<ProgramResult> {
    // It is not pinned, since hooks would inherit that.
    const stray = locateGit(folder)?.stray;
    if (stray)
      throw new ProblemError({
        message: `${stray} sends git to another folder's config and hooks, and git did not write it.`,
        hint: 'Look at where it leads, remove it, then try again.',
      });
    // In English, since only git's words tell of a filter that failed.
    const env = { GIT_EDITOR: 'true', LANGUAGE: 'en', ...variablesOf(overrides), ...options.env };
    return this.#spawn(folder, args, { timeoutMs: LONG_LIMIT_MS, ...options, env });
  }

  async #spawn(
    folder: string,
    args: string[],
    { env, input, encoding, timeoutMs = LIMIT_MS }: GitOptions,
  ): Promise<ProgramResult> {
    const all = {
      ...without(await this.#environment(), LOCATION_VARIABLE),
      GIT_TERMINAL_PROMPT: '0',
      ...this.#extra.variables,
      ...env,
    };
    return runProgram('git', ['-C', folder, ...args], { env: all, input, encoding, timeoutMs }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT'
          ? new ProblemError({ message: 'git was not found.', hint: 'Install git, then try again.' })
          : error;
      },
    );
  }
}
