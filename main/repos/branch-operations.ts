import type { BranchStatus } from '../../shared/changes.ts';
import { ProblemError, problemOf } from '../../shared/problem.ts';
import { NEEDS_BRANCH, GH_MISSING } from '../../shared/ship.ts';
import { baseOf } from './base-branch.ts';
import type { Git } from './git.ts';
import type { Gh } from './github/gh.ts';
import type { OperationKind, Operations } from './operations.ts';
import { pushRemoteOf, remoteProblem, tracksPullRequest } from './remotes.ts';

/** A line of `git push --porcelain`, which is not translated. */
const BEHIND = /^!\t.*\t\[rejected\] \((fetch first|non-fast-forward)\)/m;

/** Pushes, and opens pull requests. The person asks for each, so their hooks apply. */
export class BranchOperations {
  readonly #git: Git;
  readonly #operations: Operations;
  readonly #gh: Gh;

  readonly kind: OperationKind<{ branch: string; remote: string }> = {
    name: 'push',
    describe: ({ branch, remote }) => `the push of ${branch} to ${remote}`,
    recover: ({ branch, remote }) =>
      Promise.resolve({
        message: `Gatehouse ended while pushing ${branch} to ${remote}, so it may not have arrived.`,
        hint: 'Push again, which does no harm if it did.',
      }),
  };

  constructor(git: Git, operations: Operations, gh: Gh) {
    this.#git = git;
    this.#operations = operations;
    this.#gh = gh;
  }

  async status(folder: string): Promise<BranchStatus> {
    const git = this.#git;
    const [branch, uncommitted, last = '', remotes, hasGh] = await Promise.all([
      git.branch(folder),
      git.uncommitted(folder),
      git.value(folder, ['log', '-1', '--format=%s%x00%b', '--ignore-missing', 'HEAD', '--']),
      git.value(folder, ['remote']),
      this.#gh.isInstalled(),
    ]);
    const [lastSubject = '', body = ''] = last.split('\0');
    return { branch, uncommitted, lastSubject, lastBody: body.trim(), hasRemote: Boolean(remotes), hasGh };
  }

  /** Pushes the branch under its own name, never by force. Returns where to. */
  async push(folder: string): Promise<string> {
    const git = this.#git;
    const branch = await git.requireBranch(folder);
    const remote = await pushRemoteOf(git, folder, branch);
    const chosen = await git.value(folder, ['config', `branch.${branch}.pushRemote`]);
    if (chosen !== remote && (await tracksPullRequest(git, folder, branch)))
      throw new ProblemError({
        message: `${branch} comes from someone else's pull request, which a push to ${remote} would not update.`,
        hint: 'Push to their fork from a terminal, with `git push <its address> HEAD:<their branch>`.',
      });
    const tracked = await git.value(folder, ['config', `branch.${branch}.remote`]);
    const flags = ['--porcelain', ...(tracked ? [] : ['--set-upstream'])];
    const args = ['push', ...flags, '--', remote, `refs/heads/${branch}:refs/heads/${branch}`];
    await this.#operations.run(this.kind, { branch, remote }, async (_, mark) => {
      const result = await git.with(mark).asUser(folder, args);
      if (result.code === 0) return;
      if (!BEHIND.test(result.stdout))
        throw new ProblemError(remoteProblem(result, remote, `${branch} was not pushed.`));
      throw new ProblemError({
        message: `${branch} was not pushed, since ${remote}/${branch} has commits that it lacks.`,
        hint: 'Pull them, then push again. If you rewrote the branch on purpose, force the push from a terminal.',
        behind: true,
      });
    });
    return `${remote}/${branch}`;
  }

  /** Pushes, then returns the address of the branch's pull request. */
  async pullRequest(
    folder: string,
    { title, body, base, draft }: { title: string; body: string; base?: string; draft?: boolean },
  ): Promise<string> {
    if (!(await this.#gh.isInstalled())) throw new ProblemError(GH_MISSING);
    const [branch, target] = await Promise.all([this.#git.requireBranch(folder), baseOf(this.#git, folder, base)]);
    // The push would put the work straight into the base.
    if (branch === target?.name) throw new ProblemError(NEEDS_BRANCH);
    // gh runs `git status`, and with it the filters.
    await this.#git.requireFilters(folder);
    await this.push(folder);
    const flags = [...(base ? [`--base=${base}`] : []), ...(draft ? ['--draft'] : [])];
    const args = ['pr', 'create', `--title=${title}`, '--body-file=-', ...flags];
    const failure = { message: 'gh opened no pull request.', hint: 'Its reason is below.' };
    try {
      return (await this.#gh.run(folder, args, { input: body, failure })).trim().split('\n').at(-1) ?? '';
    } catch (error) {
      const problem = problemOf(error);
      const existing = /already exists:\s+(https?:\S+)/.exec(problem.detail ?? '')?.[1];
      if (existing) return existing;
      throw new ProblemError({ ...problem, message: `The branch was pushed. ${problem.message}` });
    }
  }
}
