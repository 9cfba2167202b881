import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Leftovers, Worktree } from '../../shared/changes.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings.ts';
import { worktreeHolding } from '../../shared/task.ts';
import { isWithin, kindOfPath } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import { keysFor, placeOf } from '../settings/path-keys.ts';
import type { Store } from '../store/store.ts';
import type { Git } from './git.ts';
import { copyIgnored } from './ignored-files.ts';
import type { OperationKind, Operations } from './operations.ts';
import { checkOut, startOf } from './worktree-checkout.ts';
import { discoverWorktrees } from './worktree-discovery.ts';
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
  /** Whether a folder is in the list of repositories by itself. */
  isRepository: (path: string) => boolean;
  onChange: (worktrees: Worktree[]) => void;
}

interface Origin {
  /** The commit that a new branch starts at. Without it, that is the local base's. */
  start?: string;
  /** With `keepsBranch`, the branch exists and is checked out as it is. */
  details?: Pick<Worktree, 'keepsBranch' | 'foreign'>;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The worktrees of the user's repositories: those that Gatehouse has made, and those that it has found. */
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

  /** The worktree that holds this folder. */
  at(folder: string): Worktree | undefined {
    return worktreeHolding(this.#all, folder);
  }

  require(path: string): Worktree {
    const worktree = this.at(path);
    if (worktree) return worktree;
    throw new ProblemError({
      message: `${path} is not one of Gatehouse's worktrees.`,
      hint: 'Make a new one with New task.',
    });
  }

  /** The names and patterns of the ignored files that a new worktree gets. */
  async copied(repoPath: string): Promise<string[]> {
    const { worktreeFiles } = this.#deps.settings();
    const keys = await keysFor(worktreeFiles, repoPath, this.#deps.home);
    return [...new Set(keys.flatMap((key) => worktreeFiles[key] ?? []))];
  }

  async amend(path: string, change: Partial<Worktree>): Promise<void> {
    const before = this.#all.find((worktree) => worktree.path === path);
    const after = before && { ...before, ...change };
    if (!after || isDeepStrictEqual(before, after)) return;
    this.#deps.onChange((this.#all = this.#all.map((worktree) => (worktree === before ? after : worktree))));
    await this.#deps.store.tables.worktrees.put(after);
  }

  /** Lists the worktrees that the person or an agent has made, and drops those of them that have gone. */
  discover(repoPath: string): Promise<void> {
    return this.#serial.run(async () => {
      const { git, operations, isRepository } = this.#deps;
      await operations.recovered();
      const known = this.#all.filter((worktree) => worktree.found && worktree.repoPath === repoPath);
      const isKnown = (path: string): boolean => known.some((worktree) => worktree.path === path);
      const taken = (path: string): boolean => isRepository(path) || (this.#has(path) && !isKnown(path));
      const now = await discoverWorktrees(git, repoPath, known, taken);
      for (const { path } of known) if (!now.some((worktree) => worktree.path === path)) await this.#unlist(path);
      for (const worktree of now)
        await (isKnown(worktree.path) ? this.amend(worktree.path, { branch: worktree.branch }) : this.#list(worktree));
    });
  }

  /** `warnings` name what it lacks. If it cannot be made, nothing of it is left. */
  create(
    repoPath: string,
    base: string,
    branch: string,
    origin: Origin = {},
  ): Promise<{ worktree: Worktree; warnings: Problem[] }> {
    return this.#serial.run(async () => {
      const { git, operations, home } = this.#deps;
      await operations.recovered();
      const start = await startOf(git, repoPath, {
        base,
        branch,
        start: origin.start,
        exists: origin.details?.keepsBranch,
      });
      await git.requireFilters(repoPath, start);
      const path = await this.#freePath(repoPath, branch);
      const worktree = { path, repoPath, branch, base, needsSetUp: true, ...origin.details };
      const intent = { worktree, start, main: await git.checkout(repoPath), startedAt: Date.now() };
      return operations.run(this.creation, intent, async (_, mark) => {
        try {
          await mkdir(dirname(worktree.path), { recursive: true });
          const warnings = [
            ...(await checkOut(git.with(mark), worktree, start)),
            ...(await provideHooks(git, worktree)),
            ...(await skippedCheckoutHook(git, worktree.path, home)),
            ...(await this.#copyListed(worktree, await this.copied(repoPath))),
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

  /** A branch that was made for it goes too, if its base holds all of it. */
  remove(folder: string, fingerprint: string): Promise<void> {
    return this.#serial.run(async () => {
      const { git, operations, inUse } = this.#deps;
      const worktree = this.require(folder);
      const { path } = worktree;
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

  async #unlist(path: string): Promise<void> {
    await this.#deps.store.tables.worktrees.remove(path);
    this.#deps.onChange((this.#all = this.#all.filter((worktree) => worktree.path !== path)));
  }

  async #finishRemoval(intent: Removal): Promise<void> {
    const { worktree, aside } = intent;
    await forget(this.#deps.git, intent);
    await this.#unlist(worktree.path);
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
    if (this.#has(worktree.path))
      return { message: `${ended} It is complete.`, hint: "It is on its repository's page." };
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

  #has(path: string): boolean {
    return this.#all.some((worktree) => worktree.path === path);
  }

  async #freePath(repoPath: string, branch: string): Promise<string> {
    const root = await placeOf(this.#deps.settings().worktreeRoot, this.#deps.home);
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
      if (!this.#has(path) && (await kindOfPath(path)) === 'missing') return path;
    }
  }

  /** Names the patterns that matched nothing, or that could not be copied. */
  async #copyListed(worktree: Worktree, patterns: string[]): Promise<Problem[]> {
    if (worktree.foreign && patterns.length > 0)
      return [
        {
          message: `Not copied to someone else's pull request: ${patterns.join(', ')}`,
          hint: 'Its code could read them. Copy them yourself once you trust it.',
        },
      ];
    const missed: string[] = [];
    for (const pattern of patterns.map((each) => each.trim()).filter((each) => each && !each.startsWith('#'))) {
      const glob = `:(glob)${pattern.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
      if (!(await copyIgnored(this.#deps.git, worktree, glob))) missed.push(pattern);
    }
    const hint = 'Only files that git ignores are copied. Check the list, or copy them yourself.';
    return missed.length > 0 ? [{ message: `Not copied to the worktree: ${missed.join(', ')}`, hint }] : [];
  }
}
