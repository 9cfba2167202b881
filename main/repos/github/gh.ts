import which from 'which';
import type { z } from 'zod';
import { type Problem, ProblemError } from '../../../shared/problem.ts';
import { GH_MISSING, NO_REMOTE } from '../../../shared/ship.ts';
import { type Environment, runProgram } from '../../process/run-program.ts';
import { without } from '../../process/user-environment.ts';
import { asFailure, detailOf, NO_HOOKS, variablesOf } from '../git.ts';

const LIMIT_MS = 60_000;
/** These would send gh to another repository, or put colours and traces into its output. */
const DISTURBING = /^(GH_(REPO|FORCE_TTY|DEBUG)|DEBUG|CLICOLOR_FORCE|GIT_(DIR|WORK_TREE|COMMON_DIR))$/;
const QUIET = { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1', GIT_TERMINAL_PROMPT: '0' };

/** In this order, since gh also suggests signing in when it knows none of the remotes. */
const CAUSES: [RegExp, Problem][] = [
  [/no git remotes found/i, NO_REMOTE],
  [
    /none of the git remotes/i,
    {
      message: "None of this repository's remotes is on a GitHub that gh knows.",
      hint: 'Add one with `git remote add`. For GitHub Enterprise, run `gh auth login --hostname <host>`.',
      lasting: true,
    },
  ],
  [
    /gh auth login|HTTP 401/,
    { message: 'gh is not signed in to GitHub.', hint: 'Run `gh auth login` in a terminal.', lasting: true },
  ],
  [
    /error connecting to|dial tcp|no such host|i\/o timeout|handshake timeout|connection re(set|fused)|: EOF$|did not finish within/m,
    { message: 'GitHub could not be reached.', hint: 'Check your connection, then try again.' },
  ],
  [/rate limit/i, { message: "GitHub's rate limit is used up.", hint: 'Try again within the hour.' }],
];

export interface GhOptions {
  /** What to report when the cause is none of the usual ones. gh's own words become its detail. */
  failure: Problem;
  input?: string;
  env?: Environment;
}

/** The user's own `gh`, with their account. It rejects with a ProblemError, which is `lasting` if the person must act. */
export class Gh {
  readonly #environment: () => Promise<Environment>;

  constructor(environment: () => Promise<Environment>) {
    this.#environment = environment;
  }

  async isInstalled(): Promise<boolean> {
    return (await this.#program()) !== null;
  }

  /** Returns what it printed. gh finds the repository from the remotes of `folder`. */
  async run(folder: string, args: string[], { failure, input, env: extra }: GhOptions): Promise<string> {
    const program = await this.#program();
    if (!program) throw new ProblemError(GH_MISSING);
    // gh runs git in the folder, which must not start a program that the repository names.
    const env = { ...without(await this.#environment(), DISTURBING), ...QUIET, ...variablesOf(NO_HOOKS), ...extra };
    const result = await runProgram(program, args, { env, cwd: folder, input, timeoutMs: LIMIT_MS }).catch(asFailure);
    if (result.code === 0) return result.stdout;
    const cause = CAUSES.find(([words]) => words.test(result.stderr))?.[1];
    throw new ProblemError(cause?.lasting ? cause : { ...(cause ?? failure), detail: detailOf(result) });
  }

  /** For a command that prints JSON. */
  async json<T>(folder: string, args: string[], schema: z.ZodType<T>, options: GhOptions): Promise<T> {
    const output = await this.run(folder, args, options);
    try {
      return schema.parse(JSON.parse(output));
    } catch {
      throw new ProblemError({
        message: options.failure.message,
        hint: "gh's answer was not understood. Update `gh`, then try again.",
        detail: output.slice(0, 500),
      });
    }
  }

  async #program(): Promise<string | null> {
    const { PATH: path = '', PATHEXT: pathExt } = await this.#environment();
    return which('gh', { path, pathExt, nothrow: true });
  }
}
