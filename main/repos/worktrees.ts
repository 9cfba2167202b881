import { createHash } from 'node:crypto';
import { cp, mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Leftovers, Worktree, WorktreeOptions } from '../../shared/changes.ts';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings.ts';
import { expandHome, isWithin, kindOfPath, realTarget } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import type { Store } from '../store/store.ts';
import { type Git, LONG_LIMIT_MS } from './git.ts';

interface Dependencies {
  git: Git;
  store: Store;
  settings: () => Settings;
  home: string;
  dataFolder: string;
  inUse: (folder: string) => boolean;
  onChange: (worktrees: Worktree[]) => void;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The worktrees that Gatehouse has made. */
export class Worktrees {
  readonly #deps: Dependencies;
  readonly #serial = new Serial();
  #all: Worktree[] = [];

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async open(): Promise<void> {
    this.#all = await this.#deps.store.tables.worktrees.all();
  }

  all(): Worktree[] {
    return this.#all;
  }

  at(path: string): Worktree | undefined {
    return this.#all.find((worktree) => worktree.path === path);
  }

  require(path: string): Worktree {
    const worktree = this.at(path);
    if (worktree) return worktree;
    throw new ProblemError({
      message: `${path} is not one of Gatehouse's worktrees.`,
      hint: 'Make a new one from the launch menu.',
    });
  }

  async options(repoPath: string): Promise<WorktreeOptions> {
    const { git, settings } = this.#deps;
    const args = [
      'for-each-ref',
      '--sort=-committerdate',
      '--sort=-HEAD',
      '--format=%(refname:lstrip=2)',
      'refs/heads',
    ];
    const lists = (await this.settingKeys(repoPath)).map((key) => settings().worktreeFiles[key] ?? []);
    return { branches: (await git.list(repoPath, args, '\n')) ?? [], copied: [...new Set(lists.flat())] };
  }

  /** The ways in which `worktreeFiles` spells this repository. */
  async settingKeys(repoPath: string): Promise<string[]> {
    const keys = Object.keys(this.#deps.settings().worktreeFiles);
    const places = await Promise.all(keys.map((key) => this.#place(key)));
    return keys.filter((_, index) => places[index] === repoPath);
  }

  /** `warning` names what could not be copied. */
  create(repoPath: string, base: string, branch: string): Promise<{ worktree: Worktree; warning?: Problem }> {
    return this.#serial.run(async () => {
      const { git, store } = this.#deps;
      const { branches, copied } = await this.options(repoPath);
      await this.#checkNames(repoPath, branches, base, branch);
      const worktree = { path: await this.#freePath(repoPath, branch), repoPath, branch, base };
      await mkdir(dirname(worktree.path), { recursive: true });
      const args = ['worktree', 'add', '--quiet', '--no-track', '-b', branch, worktree.path, `refs/heads/${base}`];
      await git.run(repoPath, args, { usersFilters: true, timeoutMs: LONG_LIMIT_MS });
      await store.tables.worktrees.put(worktree);
      this.#deps.onChange((this.#all = [...this.#all, worktree]));
      const missed = await this.#copyIgnored(worktree, copied);
      const hint = 'Only files that git ignores are copied. Check the list, or copy them yourself.';
      return {
        worktree,
        warning: missed.length > 0 ? { message: `Not copied to the worktree: ${missed.join(', ')}`, hint } : undefined,
      };
    });
  }

  async leftovers(path: string): Promise<Leftovers> {
    const { git } = this.#deps;
    const { repoPath, branch, base } = this.require(path);
    const there = (await kindOfPath(path)) === 'folder';
    const entries = there ? await git.uncommitted(path, '--ignored', '--untracked-files=normal') : [];
    // A submodule's own work goes with the worktree, and the repository cannot list it.
    const submodules = there
      ? await git.list(path, ['submodule', 'foreach', '--quiet', 'echo "$sm_path/ (a submodule)"'], '\n')
      : [];
    const tips = [`refs/heads/${branch}`, ...(there ? ['HEAD'] : [])];
    const log = ['log', '--format=%h %s', '--ignore-missing', ...tips, '--not', `refs/heads/${base}`, '--'];
    const paths = (ignored: boolean): string[] =>
      entries.filter(({ status }) => (status === '!!') === ignored).map((entry) => entry.path);
    const found = {
      uncommitted: [...paths(false), ...(submodules ?? [])],
      ignored: paths(true),
      unmerged: (await git.list(there ? path : repoPath, log, '\n')) ?? [],
      onBranch: !there || (await git.branch(path)) !== undefined,
    };
    return { ...found, fingerprint: digest(JSON.stringify(found)) };
  }

  /** The branch goes too, if its base holds all of it. */
  remove(path: string, fingerprint: string): Promise<void> {
    return this.#serial.run(async () => {
      const { git, store, inUse } = this.#deps;
      const { repoPath, branch, base } = this.require(path);
      if (inUse(path))
        throw new ProblemError({ message: 'A session is running in this worktree.', hint: 'Stop it first.' });
      if ((await this.leftovers(path)).fingerprint !== fingerprint)
        throw new ProblemError({
          message: 'The worktree has changed since you looked, so it was not removed.',
          hint: 'Check the new list.',
        });
      await git
        .run(repoPath, ['worktree', 'remove', '--force', path], { timeoutMs: LONG_LIMIT_MS })
        .catch(async (error) => {
          if ((await kindOfPath(path)) !== 'missing') throw error;
        });
      const { code } = await git.exec(repoPath, [
        'merge-base',
        '--is-ancestor',
        `refs/heads/${branch}`,
        `refs/heads/${base}`,
      ]);
      if (code === 0) await git.exec(repoPath, ['branch', '-D', branch]);
      await store.tables.worktrees.remove(path);
      this.#deps.onChange((this.#all = this.#all.filter((worktree) => worktree.path !== path)));
    });
  }

  #place(written: string): Promise<string> {
    const { home } = this.#deps;
    return realTarget(resolve(home, expandHome(written.trim(), home)));
  }

  async #checkNames(repoPath: string, branches: string[], base: string, branch: string): Promise<void> {
    if (branches.length === 0)
      throw new ProblemError({
        message: 'A worktree starts from a commit, and this repository has none.',
        hint: 'Run the session in place.',
      });
    if (!branches.includes(base))
      throw new ProblemError({ message: `There is no branch ${base}.`, hint: 'Choose another base.' });
    if (branches.includes(branch))
      throw new ProblemError({ message: `The branch ${branch} exists already.`, hint: 'Choose another name.' });
    if ((await this.#deps.git.value(repoPath, ['check-ref-format', '--branch', branch])) !== branch)
      throw new ProblemError({
        message: `git does not take "${branch}" as a branch's name.`,
        hint: 'Use letters, digits, `-` and `/`.',
      });
  }

  async #freePath(repoPath: string, branch: string): Promise<string> {
    const root = await this.#place(this.#deps.settings().worktreeRoot);
    if (isWithin(this.#deps.dataFolder, root))
      throw new ProblemError({
        message: "Worktrees cannot live in Gatehouse's data folder, which the gate protects.",
        hint: 'Choose another `worktreeRoot` in Settings.',
      });
    const stem = join(
      root,
      `${basename(repoPath)}-${digest(repoPath).slice(0, 4)}`,
      branch.replace(/[^\p{L}\p{N}._-]+/gu, '-'),
    );
    for (let count = 1; ; count++) {
      const path = count === 1 ? stem : `${stem}-${count}`;
      if (!this.at(path) && (await kindOfPath(path)) === 'missing') return path;
    }
  }

  /** Returns the patterns that matched nothing, or that could not be copied. */
  async #copyIgnored({ path, repoPath }: Worktree, patterns: string[]): Promise<string[]> {
    const copy = async (name: string): Promise<void> => {
      if (!isWithin(path, await realTarget(join(path, name)))) throw new Error(`${name} leads out of the worktree.`);
      await cp(join(repoPath, name), join(path, name), { recursive: true, force: false, verbatimSymlinks: true });
    };
    const missed: string[] = [];
    for (const pattern of patterns.map((each) => each.trim()).filter((each) => each && !each.startsWith('#'))) {
      const glob = `:(glob)${pattern.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
      const names = await this.#deps.git.list(repoPath, [
        'ls-files',
        '-z',
        '--others',
        '--ignored',
        '--exclude-standard',
        '--',
        glob,
      ]);
      let copied = Boolean(names?.length);
      for (const name of names ?? []) await copy(name).catch(() => (copied = false));
      if (!copied) missed.push(pattern);
    }
    return missed;
  }
}
