import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Leftovers, Worktree, WorktreeOptions } from '../../shared/changes.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings.ts';
import { expandHome, isWithin, kindOfPath, realTarget } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import type { Store } from '../store/store.ts';
import type { Git } from './git.ts';
import { copyIgnored } from './ignored-files.ts';
import type { OperationKind, Operations } from './operations.ts';
import { checkOut } from './worktree-checkout.ts';
import { provideHooks, skippedCheckoutHook } from './worktree-hooks.ts';
import { leftoversOf } from './worktree-leftovers.ts';
import {
  type Creation,
  discardUnfinished,
  forget,
  holdsWork,
  type Removal,
  requireUnlocked,
} from './worktree-removal.ts';

interface Dependencies {
  git: Git;
  operations: Operations;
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

  readonly creation: OperationKind<Creation> = {
    name: 'create worktree',
    describe: ({ worktree }) => `making the worktree ${worktree.branch}`,
    recover: (intent) => this.#recoverCreation(intent),
  };

  readonly removal: OperationKind<Removal> = {
    name: 'remove worktree',
    describe: ({ worktree }) => `removing the worktree ${worktree.branch}`,
    recover: (intent) => this.#recoverRemoval(intent),
  };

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
    return { branches: await git.names(repoPath, args, '\n'), copied: [...new Set(lists.flat())] };
  }

  /** The ways in which `worktreeFiles` spells this repository. */
  async settingKeys(repoPath: string): Promise<string[]> {
    const keys = Object.keys(this.#deps.settings().worktreeFiles);
    const places = await Promise.all(keys.map((key) => this.#place(key)));
    return keys.filter((_, index) => places[index] === repoPath);
  }

  /** `warnings` name what it lacks. If it cannot be made, nothing of it is left. */
  create(repoPath: string, base: string, branch: string): Promise<{ worktree: Worktree; warnings: Problem[] }> {
    return this.#serial.run(async () => {
      const { git, operations, home } = this.#deps;
      await operations.recovered();
      const { branches, copied } = await this.options(repoPath);
      await this.#checkNames(repoPath, branches, base, branch);
      const start = (await git.commitOf(repoPath, `refs/heads/${base}`)) ?? base;
      await git.requireFilters(repoPath, start);
      const worktree = { path: await this.#freePath(repoPath, branch), repoPath, branch, base };
      const intent = { worktree, start, main: await git.checkout(repoPath), startedAt: Date.now() };
      return operations.run(this.creation, intent, async (_, mark) => {
        try {
          await mkdir(dirname(worktree.path), { recursive: true });
          const warnings = [
            ...(await checkOut(git.with(mark), worktree, start)),
            ...(await provideHooks(git, worktree)),
            ...(await skippedCheckoutHook(git, worktree.path, home)),
            ...(await this.#copyListed(worktree, copied)),
          ];
          await this.#list(worktree);
          await operations.keepIfQuitting(warnings);
          return { worktree, warnings };
        } catch (error) {
          await discardUnfinished(git, intent);
          throw error;
        }
      });
    });
  }

  /** Gives one of these worktrees the hooks that it lacks, as after `git clean`, and names those that it cannot have. */
  async provideHooks(folder: string): Promise<Problem[]> {
    const worktree = this.at(folder);
    return worktree ? provideHooks(this.#deps.git, worktree) : [];
  }

  async leftovers(path: string): Promise<Leftovers> {
    await this.#deps.operations.recovered();
    return leftoversOf(this.#deps.git, this.require(path));
  }

  /** The branch goes too, if its base holds all of it. */
  remove(path: string, fingerprint: string): Promise<void> {
    return this.#serial.run(async () => {
      const { git, operations, inUse } = this.#deps;
      const worktree = this.require(path);
      if (inUse(path))
        throw new ProblemError({ message: 'A session is running in this worktree.', hint: 'Stop it first.' });
      if ((await this.leftovers(path)).fingerprint !== fingerprint)
        throw new ProblemError({
          message: 'The worktree has changed since you looked, so it was not removed.',
          hint: 'Check the new list.',
        });
      await requireUnlocked(git, worktree);
      const intent = { worktree, aside: `${path}.removed-${randomUUID().slice(0, 8)}`, startedAt: Date.now() };
      await operations.run(this.removal, intent, async () => {
        // In one step, so that the worktree is either whole or gone.
        if ((await kindOfPath(path)) !== 'missing') await rename(path, intent.aside);
        await this.#finishRemoval(intent);
      });
    });
  }

  async #list(worktree: Worktree): Promise<void> {
    await this.#deps.store.tables.worktrees.put(worktree);
    this.#deps.onChange((this.#all = [...this.#all, worktree]));
  }

  async #finishRemoval(intent: Removal): Promise<void> {
    const { worktree, aside } = intent;
    await forget(this.#deps.git, intent);
    await this.#deps.store.tables.worktrees.remove(worktree.path);
    this.#deps.onChange((this.#all = this.#all.filter(({ path }) => path !== worktree.path)));
    await rm(aside, { recursive: true, force: true, maxRetries: 3 }).catch((error) => {
      throw new ProblemError({
        message: 'The worktree was removed, but some of its files could not be deleted.',
        hint: `Delete \`${aside}\` yourself.`,
        detail: messageOf(error),
      });
    });
  }

  async #recoverCreation(intent: Creation): Promise<Problem | undefined> {
    const { git } = this.#deps;
    const { worktree } = intent;
    const ended = `Gatehouse ended while making the worktree ${worktree.branch}.`;
    if (this.at(worktree.path)) return { message: `${ended} It is complete.`, hint: "It is on its repository's page." };
    if (await holdsWork(git, intent)) {
      await this.#list(worktree);
      return {
        message: `${ended} It has been worked in since, so it was kept.`,
        hint: "It is on its repository's page, and may lack submodules and copied files.",
      };
    }
    await discardUnfinished(git, intent);
    return { message: `${ended} What there was of it has been removed.`, hint: 'Make it again.' };
  }

  async #recoverRemoval(intent: Removal): Promise<Problem | undefined> {
    const { path, branch } = intent.worktree;
    const ended = `Gatehouse ended while removing the worktree ${branch}.`;
    if ((await kindOfPath(path)) !== 'missing')
      return { message: `${ended} It is still whole.`, hint: 'Remove it again.' };
    await this.#finishRemoval(intent);
    return { message: `${ended} It has now been removed.` };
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
    const { stdout } = await this.#deps.git.exec(repoPath, ['check-ref-format', '--branch', branch]);
    if (stdout.replace(/\r?\n$/, '') !== branch)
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

  /** Names the patterns that matched nothing, or that could not be copied. */
  async #copyListed(worktree: Worktree, patterns: string[]): Promise<Problem[]> {
    const missed: string[] = [];
    for (const pattern of patterns.map((each) => each.trim()).filter((each) => each && !each.startsWith('#'))) {
      const glob = `:(glob)${pattern.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
      if (!(await copyIgnored(this.#deps.git, worktree, glob))) missed.push(pattern);
    }
    const hint = 'Only files that git ignores are copied. Check the list, or copy them yourself.';
    return missed.length > 0 ? [{ message: `Not copied to the worktree: ${missed.join(', ')}`, hint }] : [];
  }
}
