import which from 'which';
import type { BranchStatus } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { type Environment, runProgram } from '../process/run-program.ts';
import { type Git, succeeded } from './git.ts';
import type { OperationKind, Operations } from './operations.ts';

const GH_LIMIT_MS = 120_000;

/** Pushes and pull requests. The person asks for each, so their hooks apply. */
export class BranchOperations {
  readonly #git: Git;
  readonly #operations: Operations;
  readonly #environment: () => Promise<Environment>;

  readonly kind: OperationKind<{ branch: string; remote: string }> = {
    name: 'push',
    describe: ({ branch, remote }) => `the push of ${branch} to ${remote}`,
    recover: ({ branch, remote }) =>
      Promise.resolve({
        message: `Gatehouse ended while pushing ${branch} to ${remote}, so it may not have arrived.`,
        hint: 'Push again, which does no harm if it did.',
      }),
  };

  constructor(git: Git, operations: Operations, environment: () => Promise<Environment>) {
    this.#git = git;
    this.#operations = operations;
    this.#environment = environment;
  }

  async status(folder: string): Promise<BranchStatus> {
    const git = this.#git;
    const [branch, uncommitted, lastSubject = '', remotes, gh] = await Promise.all([
      git.branch(folder),
      git.uncommitted(folder),
      git.value(folder, ['log', '-1', '--format=%s', '--ignore-missing', 'HEAD', '--']),
      git.value(folder, ['remote']),
      this.#gh(),
    ]);
    return { branch, uncommitted, lastSubject, hasRemote: Boolean(remotes), hasGh: gh !== null };
  }

  /** Pushes the branch under its own name, never by force. Returns where to. */
  async push(folder: string): Promise<string> {
    const git = this.#git;
    const branch = await git.requireBranch(folder);
    const config = (key: string): Promise<string | undefined> => git.value(folder, ['config', key]);
    const remotes = await git.names(folder, ['remote'], '\n');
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
    await this.#operations.run(this.kind, { branch, remote }, async (_, mark) =>
      succeeded(await git.with(mark).asUser(folder, args), {
        message: `${branch} was not pushed.`,
        hint: 'If the remote is ahead, pull first. If it wants a password, push once from a terminal.',
      }),
    );
    return `${remote}/${branch}`;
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
}
