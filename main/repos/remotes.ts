import { type Problem, ProblemError } from '../../shared/problem.ts';
import { NO_REMOTE } from '../../shared/ship.ts';
import type { ProgramResult } from '../process/run-program.ts';
import { detailOf, type Git } from './git.ts';

const UNREACHABLE =
  /Could not resolve host|Failed to connect|Couldn't connect|Connection (refused|timed out|reset)|Network is unreachable|Operation timed out/i;
const REFUSED =
  /Permission denied|Authentication failed|could not read (Username|Password)|Host key verification|error: 40[13]/;

/** The remote that a branch is pushed to. */
export async function pushRemoteOf(git: Git, folder: string, branch: string): Promise<string> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const [remotes, configured] = await Promise.all([
    git.names(folder, ['remote'], '\n'),
    Promise.all(keys.map((key) => git.value(folder, ['config', key]))),
  ]);
  const remote = [...configured, 'origin', ...remotes].find((name) => name && remotes.includes(name));
  if (!remote) throw new ProblemError(NO_REMOTE);
  return remote;
}

/** As a branch does that was checked out from a fork's pull request. GitHub takes no push to such a ref. */
export async function tracksPullRequest(git: Git, folder: string, branch: string): Promise<boolean> {
  return (await git.value(folder, ['config', `branch.${branch}.merge`]))?.startsWith('refs/pull/') ?? false;
}

/** Why a fetch or a push failed. `outcome` is a sentence that says what did not happen. */
export function remoteProblem(result: ProgramResult, remote: string, outcome: string): Problem {
  const detail = detailOf(result);
  if (UNREACHABLE.test(result.stderr))
    return {
      message: `${outcome} ${remote} could not be reached.`,
      hint: 'Check your connection, then try again.',
      detail,
    };
  const hint = REFUSED.test(result.stderr)
    ? `git could not sign in to ${remote}. Do this once in a terminal, where it can ask you.`
    : "git's reason is below.";
  return { message: outcome, hint, detail };
}
