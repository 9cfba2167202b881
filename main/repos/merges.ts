import type { MergeOutcome, Worktree } from '../../shared/changes.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { someOf } from '../../shared/text.ts';
import { kindOfPath } from '../common/paths.ts';
import { Serial } from '../common/serial.ts';
import type { ProgramResult } from '../process/run-program.ts';
import { failedFilter, filterGaps } from './filter-gaps.ts';
import { asFailure, detailOf, type Git, succeeded } from './git.ts';
import { changesOf, editedSince, forgetMerge, type PlannedMerge, putBack, touched } from './half-merge.ts';
import { ABSENT, type Change, SUBMODULE } from './index-file.ts';
import type { OperationKind, Operations } from './operations.ts';
import { removeStaleLocks } from './stale-locks.ts';

/** These outrank `mergeOptions`, which could otherwise make git succeed without a commit. */
const FLAGS = ['--commit', '--no-squash', '--no-edit', '--no-autostash', '--no-overwrite-ignore'];
const KEEPS_OURS = /(^|\s)(-s\s*|--strategy[=\s]+)["']?ours\b/;

interface MergeIntent extends PlannedMerge {
  branch: string;
  base: string;
  startedAt: number;
}

interface Plan {
  intent: MergeIntent;
  commits: number;
  changes: Change[];
}

/** Merges a worktree into its base, or a commit into a folder's branch. What it reports is read from the repository. */
export class Merges {
  readonly #git: Git;
  readonly #operations: Operations;
  readonly #serial = new Serial();

  readonly kind: OperationKind<MergeIntent> = {
    name: 'merge',
    describe: ({ branch, base }) => `the merge of ${branch} into ${base}`,
    recover: (intent) => this.#recover(intent),
  };

  constructor(git: Git, operations: Operations) {
    this.#git = git;
    this.#operations = operations;
  }

  /** Into its base, where that is checked out. */
  merge(worktree: Worktree): Promise<MergeOutcome> {
    return this.#run(() => this.#planIntoBase(worktree));
  }

  /** Into the folder's own branch, around its uncommitted work. `name` is what the person calls the commit. */
  mergeInto(folder: string, source: { name: string; tip: string }): Promise<MergeOutcome> {
    return this.#run(() => this.#planInto(folder, source), ['--ff']);
  }

  /** A merge that does not finish is taken back. */
  #run(plan: () => Promise<Plan | undefined>, flags: string[] = []): Promise<MergeOutcome> {
    return this.#serial.run(async () => {
      await this.#operations.recovered();
      const planned = await plan();
      if (!planned) return { kind: 'merged', commits: 0, warnings: [] };
      const { intent, commits, changes } = planned;
      const { checkout, branch, tip } = intent;
      return this.#operations.run(this.kind, intent, async (_, mark): Promise<MergeOutcome> => {
        const args = ['merge', ...FLAGS, ...flags, `--message=Merge branch '${branch}'`, tip];
        const result = await this.#git.with(mark).asUser(checkout.top, args).catch(asFailure);
        if (result.code === null) await this.#removeStaleLocks(intent);
        if (!(await this.#isMerged(intent))) return this.#takeBack(intent, changes, result);
        await forgetMerge(this.#git, intent);
        const warnings = await this.#warnings(intent, changes, result);
        await this.#operations.keepIfQuitting(warnings);
        return { kind: 'merged', commits, warnings };
      });
    });
  }

  /** Nothing if the branch has the commit already. */
  async #planInto(folder: string, { name, tip }: { name: string; tip: string }): Promise<Plan | undefined> {
    const git = this.#git;
    const [base, { top }, before] = await Promise.all([
      git.requireBranch(folder),
      git.checkout(folder),
      git.commitOf(folder, 'HEAD'),
    ]);
    if (!before)
      throw new ProblemError({ message: `${base} has no commit yet.`, hint: 'Run `git pull` in a terminal.' });
    const commits = Number(await git.value(top, ['rev-list', '--count', `${before}..${tip}`]));
    if (commits === 0) return undefined;
    const plan = await this.#plan(top, { branch: name, base, before, tip }, commits);
    // git would refuse too, but by way of a reset and a stash that a kill could cut in two.
    const staged = (await git.uncommitted(top)).filter(({ status }) => /^[^ ?]/.test(status));
    if (staged.length > 0 && !(await git.isAncestor(top, before, tip)))
      throw new ProblemError({
        message: `${name} was not merged, since these changes are staged: ${someOf(staged.map(({ path }) => path))}`,
        hint: 'Commit or unstage them, then try again.',
      });
    return plan;
  }

  async #planIntoBase({ path, repoPath, base }: Worktree): Promise<Plan> {
    const git = this.#git;
    const branch = await git.requireBranch(path);
    const [tip = 'HEAD', before] = await Promise.all([
      git.commitOf(path, 'HEAD'),
      git.commitOf(path, `refs/heads/${base}`),
    ]);
    if (!before)
      throw new ProblemError({
        message: `There is no branch ${base} any more.`,
        hint: `Merge ${branch} from a terminal, or open a pull request.`,
      });
    const commits = Number(await git.value(path, ['rev-list', '--count', `${before}..${tip}`]));
    if (commits === 0)
      throw new ProblemError({
        message: `${base} has every commit of ${branch} already.`,
        hint: 'Commit the changes first.',
      });
    const target = await git.value(repoPath, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${base}`]);
    if (!target)
      throw new ProblemError({
        message: `${base} is not checked out anywhere.`,
        hint: `Switch ${repoPath} to it, then merge again.`,
      });
    return this.#plan(target, { branch, base, before, tip }, commits);
  }

  async #plan(
    target: string,
    { branch, base, before, tip }: Pick<MergeIntent, 'branch' | 'base' | 'before' | 'tip'>,
    commits: number,
  ): Promise<Plan> {
    const git = this.#git;
    await this.#checkTarget(target, base, tip);
    const trial = await git.asUser(target, ['merge-tree', '--write-tree', '--no-messages', 'HEAD', tip]);
    const result = /^[0-9a-f]{40,}/.exec(trial.stdout)?.[0];
    const checkout = await git.checkout(target);
    const intent = { checkout, branch, base, before, tip, result, startedAt: Date.now() };
    const changes = await changesOf(git, intent);
    // git itself overwrites an ignored file, unless the merge is a fast-forward.
    const inTheWay = (await touched(git, checkout.top, changes)).map((change) => change.path);
    if (inTheWay.length > 0)
      throw new ProblemError({
        message: `${branch} was not merged, since it would overwrite ${someOf(inTheWay)} in ${target}.`,
        hint: 'Commit, stash or move what is there, then try again.',
      });
    return { intent, commits, changes };
  }

  async #checkTarget(target: string, base: string, tip: string): Promise<void> {
    const git = this.#git;
    if (await git.commitOf(target, 'MERGE_HEAD'))
      throw new ProblemError({
        message: `Another merge is under way in ${target}.`,
        hint: 'Finish or abort it first.',
      });
    const [options = '', strategy] = await Promise.all(
      [`branch.${base}.mergeOptions`, 'pull.twohead'].map((key) => git.value(target, ['config', key])),
    );
    if (KEEPS_OURS.test(options) || strategy === 'ours')
      throw new ProblemError({
        message: `git is set to merge into ${base} with the strategy "ours", which would drop every change.`,
        hint: `Take it out of \`branch.${base}.mergeOptions\` or \`pull.twohead\`, then merge again.`,
      });
    await git.requireFilters(target);
    // The merge may bring a filter's script, and then run it.
    await git.requireFilters(target, tip);
  }

  #isMerged({ checkout, tip, base }: MergeIntent): Promise<boolean> {
    return this.#git.isAncestor(checkout.top, tip, `refs/heads/${base}`);
  }

  async #warnings({ checkout: { top } }: MergeIntent, changes: Change[], result: ProgramResult): Promise<Problem[]> {
    const written = changes.filter(({ to }) => to.mode !== ABSENT).map(({ path }) => path);
    const warnings = await filterGaps(this.#git, top, written, 'out');
    const failure = failedFilter(result);
    if (failure) warnings.push(failure);
    if (result.code !== 0)
      warnings.push({ message: 'It was merged, but git did not finish.', detail: detailOf(result) });
    const moved = changes.filter(({ to }) => to.mode === SUBMODULE).map(({ path }) => path);
    if (moved.length > 0)
      warnings.push({
        message: `The merge moved the submodule ${someOf(moved)}, whose files git does not update.`,
        hint: `Once the submodule's commits are pushed, run \`git submodule update --init\` in ${top}.`,
      });
    return warnings;
  }

  async #takeBack(intent: MergeIntent, changes: Change[], result: ProgramResult): Promise<MergeOutcome> {
    const git = this.#git;
    const { checkout, branch, before, tip } = intent;
    const { top } = checkout;
    const stuck = { message: 'The merge failed, and could not be taken back.', hint: `Run \`git status\` in ${top}.` };
    const files = await git.conflicts(top);
    if (files.length > 0 && (await git.commitOf(top, 'MERGE_HEAD')) === tip) {
      succeeded(await git.asUser(top, ['merge', '--abort']), stuck);
      await this.#operations.keepIfQuitting([
        { message: `${branch} was not merged, since ${someOf(files)} conflicted.` },
      ]);
      return { kind: 'conflicts', files };
    }
    if ((await git.commitOf(top, 'HEAD')) !== before) throw new ProblemError({ ...stuck, detail: detailOf(result) });
    let spared: string[];
    try {
      const written = await touched(git, top, changes);
      spared = await editedSince(git, intent, written);
      await putBack(git, checkout, written, spared);
      await forgetMerge(git, intent);
    } catch (error) {
      throw new ProblemError({ ...stuck, detail: `${detailOf(result)}\n${messageOf(error)}` });
    }
    const kept = spared.length > 0 ? ` Left as it is in ${top}, since it was edited meanwhile: ${someOf(spared)}` : '';
    throw new ProblemError({
      message: `${branch} was not merged.`,
      hint: `git's reason is below.${kept}`,
      detail: detailOf(result),
    });
  }

  #removeStaleLocks({ checkout, base, startedAt }: MergeIntent): Promise<void> {
    return removeStaleLocks(checkout, { branch: base, since: startedAt });
  }

  async #recover(intent: MergeIntent): Promise<Problem | undefined> {
    const git = this.#git;
    const { checkout, branch, base, before } = intent;
    const { top } = checkout;
    if ((await kindOfPath(top)) === 'missing') return undefined;
    const ended = `Gatehouse ended while merging ${branch} into ${base}.`;
    await this.#removeStaleLocks(intent);
    if (await this.#isMerged(intent)) {
      await forgetMerge(git, intent);
      return { message: `${ended} It was merged.`, hint: 'A post-merge hook may not have finished.' };
    }
    const leave = (why: string): Problem => ({
      message: `${ended} It was not merged, and ${why}, so nothing was taken back.`,
      hint: `Run \`git status\` in ${top} to see what is left of the merge.`,
    });
    if ((await git.commitOf(top, 'HEAD')) !== before) return leave('the checkout has moved on since');
    if ((await git.filters(top)).question) return leave('its git filters have changed since');
    const written = await touched(git, top, await changesOf(git, intent));
    const edited = await editedSince(git, intent, written);
    if (edited.length > 0) return leave(`${someOf(edited)} changed since`);
    await putBack(git, checkout, written, []);
    await forgetMerge(git, intent);
    return {
      message: `${ended} It was not merged, and ${base} is as it was.`,
      hint: 'Merge again when you are ready.',
    };
  }
}
