// Checks out a pull request. gh describes it, and git fetches it from the repository's own remote, forks included.
import { z } from 'zod';
import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { PullChoice, Workplace } from '../../shared/task.ts';
import type { Git } from './git.ts';
import type { Gh } from './github/gh.ts';
import type { WorktreeSources } from './worktree-sources.ts';
import type { Worktrees } from './worktrees.ts';

const MOST_LISTED = 100;

const listed = z.object({
  number: z.int(),
  title: z.string(),
  author: z.object({ login: z.string() }),
  isCrossRepository: z.boolean(),
});
const described = listed.extend({ url: z.url(), headRefName: z.string(), baseRefName: z.string() });
const viewer = z.object({ data: z.object({ viewer: z.object({ login: z.string() }) }) });

const fieldsOf = (schema: z.ZodObject): string => `--json=${Object.keys(schema.shape).join(',')}`;

interface Dependencies {
  git: Git;
  gh: Gh;
  sources: WorktreeSources;
  worktrees: Worktrees;
}

export class WorktreePulls {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async open(repoPath: string): Promise<PullChoice[]> {
    const failure = { message: 'The pull requests could not be listed.', hint: 'Try `gh pr list` in a terminal.' };
    const args = ['pr', 'list', `--limit=${MOST_LISTED}`, fieldsOf(listed)];
    const pulls = await this.#deps.gh.json(repoPath, args, z.array(listed), { failure });
    return pulls.map(({ number, title, author, isCrossRepository: fromFork }) => ({
      number,
      title,
      fromFork,
      author: author.login,
    }));
  }

  async checkOut(repoPath: string, number: number): Promise<Workplace> {
    const { git, gh, sources, worktrees } = this.#deps;
    const failure = { message: `Pull request #${number} could not be read.`, hint: 'Check its number.' };
    const pull = await gh.json(repoPath, ['pr', 'view', String(number), fieldsOf(described)], described, { failure });
    const [remote, me] = await Promise.all([this.#remoteFor(repoPath, pull.url), this.#viewer(repoPath, pull.url)]);
    const head = await this.#fetchHead(repoPath, remote, number);
    const foreign = pull.author.login === me ? undefined : { number, author: pull.author.login, head };
    // A fork's branch can have any name, `main` included.
    const branch = pull.isCrossRepository ? `pr-${number}-${pull.headRefName}` : pull.headRefName;

    const present = await sources.checkedOut(repoPath, branch);
    if (present) {
      // It may have been checked out as a plain branch. What is there, and so trusted or not, stays as it is.
      if (foreign && present.worktree && !present.worktree.foreign)
        await worktrees.amend(present.worktree.path, { foreign });
      return { ...present, warnings: await this.#ifBehind(repoPath, branch, head) };
    }
    const local = await git.commitOf(repoPath, `refs/heads/${branch}`);
    if (local && (await git.isAncestor(repoPath, local, head)))
      await git.value(repoPath, ['update-ref', `refs/heads/${branch}`, head, local]);
    if (!pull.isCrossRepository) {
      const refspec = `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`;
      await sources.fetch(repoPath, remote, [refspec], `${branch} could not be fetched from ${remote}.`);
    }
    const origin = local ? { details: { foreign, keepsBranch: true } } : { start: head, details: { foreign } };
    const made = await worktrees.create(repoPath, pull.baseRefName, branch, origin);
    const tracked = pull.isCrossRepository ? `refs/pull/${number}/head` : `refs/heads/${branch}`;
    if (!local) await sources.track(repoPath, branch, remote, tracked);
    return { ...made, warnings: [...(await this.#ifBehind(repoPath, branch, head)), ...made.warnings] };
  }

  async #fetchHead(repoPath: string, remote: string, number: number): Promise<string> {
    const { git, sources } = this.#deps;
    // FETCH_HEAD would not do, since any other fetch replaces it.
    const ref = `refs/gatehouse/pull/${number}`;
    const failure = `Pull request #${number} could not be fetched from ${remote}.`;
    await sources.fetch(repoPath, remote, [`+refs/pull/${number}/head:${ref}`], failure);
    const head = await git.commitOf(repoPath, ref);
    if (!head) throw new ProblemError({ message: failure, hint: 'Check that this remote is its repository.' });
    await git.value(repoPath, ['update-ref', '-d', ref]);
    return head;
  }

  async #ifBehind(repoPath: string, branch: string, head: string): Promise<Problem[]> {
    if (await this.#deps.git.isAncestor(repoPath, head, `refs/heads/${branch}`)) return [];
    return [{ message: `Your ${branch} lacks the pull request's latest commits.`, hint: 'Pull, to get them.' }];
  }

  /** Nothing if GitHub does not say, which makes every pull request someone else's. */
  async #viewer(repoPath: string, url: string): Promise<string | undefined> {
    const args = ['api', 'graphql', `--hostname=${new URL(url).host}`, '--raw-field=query=query Viewer{viewer{login}}'];
    const answer = this.#deps.gh.json(repoPath, args, viewer, { failure: { message: 'Your account is not known.' } });
    return (await answer.catch(() => undefined))?.data.viewer.login;
  }

  /** The remote of the repository that the pull request is against. Numbers mean nothing on another. */
  async #remoteFor(repoPath: string, url: string): Promise<string> {
    const { git, sources } = this.#deps;
    const wanted = new URL(url).pathname.split('/').slice(1, 3).join('/');
    for (const remote of await sources.remotes(repoPath)) {
      const address = (await git.value(repoPath, ['remote', 'get-url', '--', remote])) ?? '';
      if (/([^/:]+\/[^/]+?)(\.git)?\/?$/.exec(address)?.[1]?.toLowerCase() === wanted.toLowerCase()) return remote;
    }
    throw new ProblemError({
      message: `None of this repository's remotes is ${wanted}, which has the pull request.`,
      hint: 'Add it with `git remote add upstream <url>`, or correct the address of a repository that has moved.',
    });
  }
}
