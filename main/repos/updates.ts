import type { UpdateOutcome } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { NO_REMOTE } from '../../shared/ship.ts';
import { Serial } from '../common/serial.ts';
import type { ProgramResult } from '../process/run-program.ts';
import { baseOf } from './base-branch.ts';
import { asFailure, type Git, NO_HOOKS } from './git.ts';
import type { Merges } from './merges.ts';
import type { OperationKind, Operations } from './operations.ts';
import { pushRemoteOf, remoteProblem } from './remotes.ts';

const NO_SUCH_REF = /couldn't find remote ref/i;

interface Source {
  /** A name that `git merge` takes. */
  name: string;
  tip: string;
}

/** Fetch, Pull and Update from base. The last two merge, and never stash or rebase, so uncommitted work stays in place. */
export class Updates {
  readonly #git: Git;
  readonly #operations: Operations;
  readonly #merges: Merges;
  /** Each fetch overwrites FETCH_HEAD. */
  readonly #serial = new Serial();

  readonly kind: OperationKind<{ remote: string }> = {
    name: 'fetch',
    describe: ({ remote }) => `the fetch from ${remote}`,
    recover: ({ remote }) =>
      Promise.resolve({
        message: `Gatehouse ended while fetching from ${remote}. None of your files or branches changed.`,
        hint: 'Try again when you are ready.',
      }),
  };

  constructor(git: Git, operations: Operations, merges: Merges) {
    this.#git = git;
    this.#operations = operations;
    this.#merges = merges;
  }

  /** From the remotes that hold the branch and its base. */
  async fetch(folder: string): Promise<void> {
    const own = await pushRemoteOf(this.#git, folder, (await this.#git.branch(folder)) ?? 'HEAD');
    for (const remote of new Set([own, ...(await this.#baseRemotes(folder))])) {
      const result = await this.#serial.run(() => this.#fetch(folder, remote));
      if (result.code !== 0) throw new ProblemError(remoteProblem(result, remote, 'The fetch failed.'));
    }
  }

  async pull(folder: string): Promise<UpdateOutcome> {
    const git = this.#git;
    const branch = await git.requireBranch(folder);
    const config = (key: string): Promise<string | undefined> => git.value(folder, ['config', key]);
    const [remote, ref] = await Promise.all([config(`branch.${branch}.remote`), config(`branch.${branch}.merge`)]);
    const tracked = remote && ref ? [{ remote, ref }] : [];
    // First where Push sends it, since that is what a refused push lacks. A fork's pull request has no such place.
    const pushed = { remote: await pushRemoteOf(git, folder, branch), ref: `refs/heads/${branch}` };
    const source = await this.#fetchFirst(folder, ref?.startsWith('refs/pull/') ? tracked : [pushed, ...tracked]);
    if (!source)
      throw new ProblemError({
        message: `${pushed.remote} has no branch ${branch}, so there is nothing to pull.`,
        hint: 'Push it first, or choose Update from base.',
      });
    await this.#requireMergeAllowed(folder, branch, source);
    return { ...(await this.#merges.mergeInto(folder, source)), from: source.name };
  }

  /** Merges the remote's copy of the base, unless the local one has all of that and more. */
  async updateFromBase(folder: string, recorded?: string): Promise<UpdateOutcome> {
    const git = this.#git;
    const [base, branch] = await Promise.all([baseOf(git, folder, recorded), git.requireBranch(folder)]);
    if (!base)
      throw new ProblemError({
        message: 'This repository has no base branch that Gatehouse knows.',
        hint: 'Run `git remote set-head origin --auto`, or merge from a terminal.',
      });
    if (base.name === branch) return this.pull(folder);
    const ref = `refs/heads/${base.name}`;
    const places = (await this.#baseRemotes(folder)).map((remote) => ({ remote, ref }));
    const [fetched, local] = await Promise.all([this.#fetchFirst(folder, places), git.commitOf(folder, ref)]);
    const localLeads = local && (!fetched || (await git.isAncestor(folder, fetched.tip, local)));
    const source = localLeads ? { name: base.name, tip: local } : fetched;
    if (!source) throw new ProblemError(NO_REMOTE);
    return { ...(await this.#merges.mergeInto(folder, source)), from: source.name };
  }

  async #baseRemotes(folder: string): Promise<string[]> {
    const remotes = await this.#git.names(folder, ['remote'], '\n');
    const usual = ['upstream', 'origin'].filter((name) => remotes.includes(name));
    return usual.length > 0 ? usual : remotes.slice(0, 1);
  }

  #fetch(folder: string, remote: string, ...refs: string[]): Promise<ProgramResult> {
    // A submodule's own configuration could name programs, and nobody has been asked about those.
    const args = ['fetch', '--quiet', '--no-recurse-submodules', '--', remote, ...refs];
    return this.#operations.run(this.kind, { remote }, (_, mark) =>
      this.#git.with(mark).asUser(folder, args, {}, NO_HOOKS).catch(asFailure),
    );
  }

  /** The first of these refs that exists. */
  #fetchFirst(folder: string, places: { remote: string; ref: string }[]): Promise<Source | undefined> {
    return this.#serial.run(async () => {
      for (const { remote, ref } of places) {
        const result = await this.#fetch(folder, remote, ref);
        if (NO_SUCH_REF.test(result.stderr)) continue;
        const tip = result.code === 0 && (await this.#git.commitOf(folder, 'FETCH_HEAD'));
        if (!tip) throw new ProblemError(remoteProblem(result, remote, 'Nothing was merged.'));
        const name = `${remote}/${ref.replace(/^refs\/heads\//, '')}`;
        return { tip, name: (await this.#git.commitOf(folder, `refs/remotes/${name}`)) === tip ? name : tip };
      }
      return undefined;
    });
  }

  /** Someone who has told git never to merge on a pull would not want it from a button either. */
  async #requireMergeAllowed(folder: string, branch: string, { name, tip }: Source): Promise<void> {
    const git = this.#git;
    const [own, general, ff] = await Promise.all(
      [`branch.${branch}.rebase`, 'pull.rebase', 'pull.ff'].map((key) => git.value(folder, ['config', key])),
    );
    const rebases = !/^(false|no|off|0)$/i.test(own ?? general ?? 'false');
    if (!rebases && ff !== 'only') return;
    if ((await git.isAncestor(folder, 'HEAD', tip)) || (await git.isAncestor(folder, tip, 'HEAD'))) return;
    throw new ProblemError({
      message: `${branch} and ${name} both have new commits, and your git is set not to merge on a pull.`,
      hint: 'Run `git pull --rebase` in the terminal, or ask the agent to.',
    });
  }
}
