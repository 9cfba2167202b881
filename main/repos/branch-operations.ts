import which from 'which';
import type { MergeOutcome, BranchStatus, Worktree } from '../../shared/changes.ts';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import { type Environment, type ProgramResult, runProgram } from '../process/run-program.ts';
import type { Git } from './git.ts';

const GH_LIMIT_MS = 120_000;
const CONFLICTED = /U|AA|DD/;
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

function succeeded({ code, stdout, stderr }: ProgramResult, problem: Problem): string {
  if (code === 0) return stdout;
  throw new ProblemError({ ...problem, detail: `${stdout}\n${stderr}`.trim().slice(-2000) });
}

/** Commits, pushes, merges and pull requests. The person asks for each, so their hooks and signing apply. */
export class BranchOperations {
  readonly #git: Git;
  readonly #environment: () => Promise<Environment>;

  constructor(git: Git, environment: () => Promise<Environment>) {
    this.#git = git;
    this.#environment = environment;
  }

  async status(folder: string): Promise<BranchStatus> {
    const git = this.#git;
    const [branch, uncommitted, lastSubject = '', remotes, gh] = await Promise.all([
      git.branch(folder),
      git.uncommitted(folder, '--untracked-files=all'),
      git.value(folder, ['log', '-1', '--format=%s']),
      git.value(folder, ['remote']),
      this.#gh(),
    ]);
    return { branch, uncommitted, lastSubject, hasRemote: Boolean(remotes), hasGh: gh !== null };
  }

  /** Commits these paths as they are on disk, and nothing else that may be staged. Returns the commit's short id. */
  async commit(folder: string, message: string, paths: string[]): Promise<string> {
    const git = this.#git;
    const all = await git.uncommitted(folder, '--untracked-files=all');
    const conflicted = all.filter(({ status }) => CONFLICTED.test(status)).map(({ path }) => path);
    if (conflicted.length > 0)
      throw new ProblemError({
        message: `These still have conflicts: ${conflicted.join(', ')}`,
        hint: 'Resolve them and `git add` them first.',
      });
    const wanted = new Set(paths);
    const chosen = all.filter(({ path }) => wanted.has(path));
    if (chosen.length === 0) throw new ProblemError({ message: 'There is nothing to commit.' });

    const failure = { message: 'Nothing was committed.', hint: "git's reason is below. Your message is kept." };
    const pathspecs = (entries: typeof all): string => entries.map(({ path }) => `:(top,literal)${path}`).join('\0');
    const unstaged = chosen.filter(({ status }) => status[1] !== ' ');
    if (unstaged.length > 0)
      succeeded(await git.asUser(folder, ['add', '--all', ...FROM_INPUT], pathspecs(unstaged)), failure);
    // git refuses a partial commit during a merge, so paths are named only when some are left out.
    const only = chosen.length < all.length ? ['--only', ...FROM_INPUT] : [];
    succeeded(
      await git.asUser(
        folder,
        ['commit', '--quiet', `--message=${message}`, ...only],
        only.length > 0 ? pathspecs(chosen) : '',
      ),
      failure,
    );
    return (await git.value(folder, ['rev-parse', '--short', 'HEAD'])) ?? '';
  }

  /** Pushes the branch under its own name, never by force. Returns where to. */
  async push(folder: string): Promise<string> {
    const git = this.#git;
    const branch = await this.#requireBranch(folder);
    const config = (key: string): Promise<string | undefined> => git.value(folder, ['config', key]);
    const remotes = (await git.list(folder, ['remote'], '\n')) ?? [];
    const tracked = await config(`branch.${branch}.remote`);
    const preferred = [
      await config(`branch.${branch}.pushRemote`),
      await config('remote.pushDefault'),
      tracked,
      'origin',
      ...remotes,
    ];
    const remote = preferred.find((name) => name && remotes.includes(name));
    if (!remote)
      throw new ProblemError({
        message: 'This repository has no remote.',
        hint: 'Add one with `git remote add origin <url>`.',
      });
    const args = [
      'push',
      ...(tracked ? [] : ['--set-upstream']),
      '--',
      remote,
      `refs/heads/${branch}:refs/heads/${branch}`,
    ];
    succeeded(await git.asUser(folder, args), {
      message: `${branch} was not pushed.`,
      hint: 'If the remote is ahead, pull first. If it wants a password, push once from a terminal.',
    });
    return `${remote}/${branch}`;
  }

  /** Merges a worktree's commits into its base, where that is checked out. A merge that does not finish is taken back. */
  async merge({ path, repoPath, base }: Worktree): Promise<MergeOutcome> {
    const git = this.#git;
    const branch = await this.#requireBranch(path);
    const commits = Number(await git.value(path, ['rev-list', '--count', `refs/heads/${base}..HEAD`]));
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
    const merging = async (): Promise<boolean> =>
      (await git.value(target, ['rev-parse', '--quiet', '--verify', 'MERGE_HEAD'])) !== undefined;
    if (await merging())
      throw new ProblemError({
        message: `Another merge is under way in ${target}.`,
        hint: 'Finish or abort it first.',
      });

    const result = await git.asUser(target, [
      'merge',
      '--no-edit',
      '--no-autostash',
      '--no-overwrite-ignore',
      `--message=Merge branch '${branch}'`,
      `refs/heads/${branch}`,
    ]);
    if (result.code !== 0 && (await merging())) {
      const files = (await git.uncommitted(target))
        .filter(({ status }) => CONFLICTED.test(status))
        .map((entry) => entry.path);
      succeeded(await git.asUser(target, ['merge', '--abort']), {
        message: 'The merge failed, and could not be taken back.',
        hint: `Run \`git status\` in ${target}.`,
      });
      if (files.length > 0) return { kind: 'conflicts', files };
    }
    succeeded(result, {
      message: `${branch} was not merged.`,
      hint: `If changes in ${target} are in the way, commit or stash them.`,
    });
    return { kind: 'merged', commits };
  }

  /** Pushes, then returns the address of the new pull request. */
  async pullRequest(
    folder: string,
    { title, body, base }: { title: string; body: string; base?: string },
  ): Promise<string> {
    const gh = await this.#gh();
    if (!gh)
      throw new ProblemError({ message: 'gh was not found.', hint: "Install GitHub's CLI and run `gh auth login`." });
    await this.push(folder);
    const args = ['pr', 'create', `--title=${title}`, '--body-file=-', ...(base ? [`--base=${base}`] : [])];
    const env = { ...(await this.#environment()), GH_PROMPT_DISABLED: '1' };
    const output = succeeded(await runProgram(gh, args, { env, cwd: folder, input: body, timeoutMs: GH_LIMIT_MS }), {
      message: 'The branch was pushed, but gh opened no pull request.',
      hint: 'If it is not signed in, run `gh auth login`.',
    });
    return output.trim().split('\n').at(-1) ?? '';
  }

  async #gh(): Promise<string | null> {
    const { PATH: path = '', PATHEXT: pathExt } = await this.#environment();
    return which('gh', { path, pathExt, nothrow: true });
  }

  async #requireBranch(folder: string): Promise<string> {
    const branch = await this.#git.branch(folder);
    if (branch) return branch;
    throw new ProblemError({ message: `${folder} is on no branch.`, hint: 'Make one with `git switch -c <name>`.' });
  }
}
