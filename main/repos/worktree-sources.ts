// Where a task's worktree starts from: a freshly fetched base, or a branch that exists here or on a remote.
import { type Problem, ProblemError } from '../../shared/problem.ts';
import type { BranchChoice, TaskOptions, Workplace } from '../../shared/task.ts';
import { baseOf } from './base-branch.ts';
import { asFailure, detailOf, type Git, NO_HOOKS } from './git.ts';
import { branchesByCheckout } from './worktree-discovery.ts';
import type { Worktrees } from './worktrees.ts';

const FETCH_LIMIT_MS = 120_000;
const MANIFESTS = ['package.json', 'Cargo.toml', 'pyproject.toml', 'go.mod', 'Gemfile', 'composer.json'];
const MOST_PROJECTS = 200;

export class WorktreeSources {
  readonly #git: Git;
  readonly #worktrees: Worktrees;

  constructor(git: Git, worktrees: Worktrees) {
    this.#git = git;
    this.#worktrees = worktrees;
  }

  async options(repoPath: string): Promise<TaskOptions> {
    const git = this.#git;
    const [branches, base, current, remotes, manifests] = await Promise.all([
      this.#branches(repoPath),
      baseOf(git, repoPath),
      git.branch(repoPath),
      this.remotes(repoPath),
      git.names(repoPath, ['ls-files', '-z', '--', ...MANIFESTS.map((name) => `*/${name}`)]),
    ]);
    const projects = [...new Set(manifests.map((file) => file.slice(0, file.lastIndexOf('/'))))];
    return {
      branches,
      base: base?.name ?? current,
      hasRemote: remotes.length > 0,
      projects: projects.slice(0, MOST_PROJECTS),
    };
  }

  /** In the order in which they are preferred. */
  async remotes(repoPath: string): Promise<string[]> {
    const all = await this.#git.names(repoPath, ['remote'], '\n');
    return [...new Set([...['upstream', 'origin'].filter((name) => all.includes(name)), ...all])];
  }

  /** So that a branch that was pushed a moment ago can be chosen. */
  async fetchBranches(repoPath: string): Promise<void> {
    for (const remote of await this.remotes(repoPath))
      await this.fetch(repoPath, remote, [], `The branches of ${remote} could not be fetched.`);
  }

  /** Without `fetch`, it starts from what this computer has. */
  async newBranch(repoPath: string, base: string, branch: string, fetch: boolean): Promise<Workplace> {
    const git = this.#git;
    const remote = await this.#remoteOf(repoPath, base);
    const warnings = remote && fetch ? await this.#fetchBranch(repoPath, remote, base) : [];
    const local = await git.commitOf(repoPath, `refs/heads/${base}`);
    const theirs = remote && (fetch || !local) && (await git.commitOf(repoPath, `refs/remotes/${remote}/${base}`));
    // Commits that were merged here and not pushed yet belong to the base too.
    const start = theirs && !(local && (await git.isAncestor(repoPath, theirs, local))) ? theirs : local;
    if (local && start && !(await git.isAncestor(repoPath, local, start)))
      warnings.push({
        message: `The worktree starts from ${remote}/${base}, which lacks some commits of your ${base}.`,
        hint: `If the task needs them, merge ${base} into it.`,
      });
    const made = await this.#worktrees.create(repoPath, base, branch, { start });
    return { ...made, warnings: [...warnings, ...made.warnings] };
  }

  /** A branch that is checked out already is worked on where it is. */
  async existingBranch(repoPath: string, { name, remote }: BranchChoice, fetch: boolean): Promise<Workplace> {
    const git = this.#git;
    const present = await this.checkedOut(repoPath, name);
    if (present) return present;
    const base = (await baseOf(git, repoPath))?.name ?? name;
    if (!remote || (await git.commitOf(repoPath, `refs/heads/${name}`)))
      return this.#worktrees.create(repoPath, base, name, { details: { keepsBranch: true } });
    const warnings = fetch ? await this.#fetchBranch(repoPath, remote, name) : [];
    const start = await git.commitOf(repoPath, `refs/remotes/${remote}/${name}`);
    if (!start) throw new ProblemError({ message: `${remote} has no branch ${name}.`, hint: 'Choose another.' });
    const made = await this.#worktrees.create(repoPath, base, name, { start });
    await this.track(repoPath, name, remote, `refs/heads/${name}`);
    return { ...made, warnings: [...warnings, ...made.warnings] };
  }

  async checkedOut(repoPath: string, branch: string): Promise<Workplace | undefined> {
    await this.#worktrees.discover(repoPath);
    const [path] = [...(await branchesByCheckout(this.#git, repoPath))].find(([, name]) => name === branch) ?? [];
    if (!path) return undefined;
    if (path === repoPath) return { warnings: [] };
    const worktree = this.#worktrees.all().find((each) => each.path === path);
    if (worktree) return { worktree, warnings: [] };
    throw new ProblemError({
      message: `${branch} is checked out in ${path}.`,
      hint: 'Start the task there. If that folder is gone, run `git worktree prune`.',
    });
  }

  async track(repoPath: string, branch: string, remote: string, ref: string): Promise<void> {
    for (const [key, value] of Object.entries({ remote, merge: ref }))
      await this.#git.value(repoPath, ['config', `branch.${branch}.${key}`, value]);
  }

  /** Resolves false if the remote has no such ref. */
  async fetch(repoPath: string, remote: string, refspecs: string[], failure: string): Promise<boolean> {
    const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', remote, ...refspecs];
    const result = await this.#git.asUser(repoPath, args, { timeoutMs: FETCH_LIMIT_MS }, NO_HOOKS).catch(asFailure);
    if (result.code === 0 || result.stderr.includes("couldn't find remote ref")) return result.code === 0;
    throw new ProblemError({
      message: failure,
      hint: 'Check your connection. If the remote wants a password, run `git fetch` once in a terminal.',
      detail: detailOf(result),
      unfetched: true,
    });
  }

  async #fetchBranch(repoPath: string, remote: string, name: string): Promise<Problem[]> {
    const refspec = `+refs/heads/${name}:refs/remotes/${remote}/${name}`;
    if (await this.fetch(repoPath, remote, [refspec], `${name} could not be fetched from ${remote}.`)) return [];
    return [{ message: `${remote} has no branch ${name}, so the copy on this computer was used.` }];
  }

  /** The remote that a branch tracks, or else the first that is known to have it. */
  async #remoteOf(repoPath: string, branch: string): Promise<string | undefined> {
    const git = this.#git;
    const remotes = await this.remotes(repoPath);
    const tracked = await git.value(repoPath, ['config', `branch.${branch}.remote`]);
    for (const remote of [...remotes.filter((name) => name === tracked), ...remotes])
      if (await git.commitOf(repoPath, `refs/remotes/${remote}/${branch}`)) return remote;
    // A bare clone keeps no record of its remote's branches.
    const known = await git.names(repoPath, ['for-each-ref', '--count=1', 'refs/remotes'], '\n');
    return known.length === 0 ? remotes[0] : undefined;
  }

  async #branches(repoPath: string): Promise<BranchChoice[]> {
    const args = ['for-each-ref', '--sort=-committerdate', '--format=%(refname)', 'refs/heads', 'refs/remotes'];
    const [refs, remotes] = await Promise.all([this.#git.names(repoPath, args, '\n'), this.remotes(repoPath)]);
    const choices = new Map<string, BranchChoice>();
    for (const ref of refs) {
      const remote = remotes.find((each) => ref.startsWith(`refs/remotes/${each}/`));
      if (!remote && !ref.startsWith('refs/heads/')) continue;
      const name = ref.slice((remote ? `refs/remotes/${remote}/` : 'refs/heads/').length);
      if (name !== 'HEAD' && !(remote && choices.has(name))) choices.set(name, { name, remote });
    }
    return [...choices.values()];
  }
}
