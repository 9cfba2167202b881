// Fills a new worktree as a clone would be filled: through its filters, and with its submodules.
import { symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Worktree } from '../../shared/changes.ts';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import { kindOfPath } from '../common/paths.ts';
import { failedFilter, filterGaps } from './filter-gaps.ts';
import { type Config, type Git, NO_HOOKS, outputOf, succeeded } from './git.ts';
import { SUBMODULE } from './index-file.ts';

/** The paths in a checkout's index. */
export async function trackedIn(git: Git, top: string): Promise<{ files: string[]; submodules: string[] }> {
  const tracked = { files: new Set<string>(), submodules: new Set<string>() };
  for (const entry of await git.names(top, ['ls-files', '-z', '--stage']))
    tracked[entry.startsWith(SUBMODULE) ? 'submodules' : 'files'].add(entry.slice(entry.indexOf('\t') + 1));
  return { files: [...tracked.files], submodules: [...tracked.submodules] };
}

/** git-crypt looks for its keys in each worktree's own git folder. With a link, locking the repository locks them all. */
async function shareKeys(git: Git, { path, repoPath }: Worktree): Promise<void> {
  const [source, made] = await Promise.all([git.checkout(repoPath), git.checkout(path)]);
  for (const keys of [source.own, source.common].map((folder) => join(folder, 'git-crypt')))
    if ((await kindOfPath(keys)) === 'folder') return symlink(keys, join(made.own, 'git-crypt'), 'junction');
}

/** Clones from the main checkout's copy. That needs no network, has its unpushed commits, and obeys no new address. */
async function cloneSubmodule(git: Git, top: string, path: string, source: string): Promise<void> {
  const entries = await git.names(top, ['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$']);
  const section = entries.find((entry) => entry.endsWith(`.path\n${path}`))?.slice(0, -`.path\n${path}`.length);
  if (!section) throw new Error('.gitmodules does not name it.');
  const active: Config = [...NO_HOOKS, [`${section}.active`, 'true']];
  const local: Config = [
    [`${section}.url`, source],
    ['protocol.file.allow', 'always'],
  ];
  const args = ['submodule', 'update', '--quiet', '--checkout', '--', `:(literal)${path}`];
  const result = await git.asUser(top, args, {}, [...active, ...local]);
  const origin = await git.value(source, ['config', 'remote.origin.url']);
  if (!origin || (await kindOfPath(join(top, path, '.git'))) === 'missing') {
    outputOf(result);
    return;
  }
  outputOf(await git.exec(join(top, path), ['config', 'remote.origin.url', origin]));
  if (result.code === 0) return;
  // The copy may lack this branch's commit, which its origin then has.
  outputOf(await git.asUser(top, ['submodule', 'update', '--force', ...args.slice(2)], {}, active));
}

/** Adds the submodules of the checkout at `top`, and theirs, and says what any of them lacks. */
async function complete(git: Git, worktree: Worktree, top: string): Promise<Problem[]> {
  const { files, submodules } = await trackedIn(git, top);
  const gaps = await filterGaps(git, top, files, 'out');
  for (const path of submodules) {
    const folder = join(top, path);
    // A sparse checkout leaves it out.
    if ((await kindOfPath(folder)) === 'missing') continue;
    const name = relative(worktree.path, folder);
    const source = join(worktree.repoPath, name);
    const hint = 'Run `git submodule update --init --recursive` in the worktree.';
    if ((await kindOfPath(join(source, '.git'))) === 'missing') {
      gaps.push({ message: `The submodule ${name} is empty, as it is in the main checkout.`, hint });
      continue;
    }
    try {
      await cloneSubmodule(git, top, path, source);
      gaps.push(...(await complete(git, worktree, folder)));
    } catch (error) {
      gaps.push({ message: `The submodule ${name} could not be checked out.`, hint, detail: messageOf(error) });
    }
  }
  return gaps;
}

/** The commit that a worktree is to start at. It rejects if the names will not do. */
export async function startOf(
  git: Git,
  repoPath: string,
  { base, branch, start, exists }: { base: string; branch: string; start?: string; exists?: boolean },
): Promise<string> {
  const branches = await git.names(repoPath, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'], '\n');
  if (branches.length === 0 && !start)
    throw new ProblemError({
      message: 'A worktree starts from a commit, and this repository has none.',
      hint: 'Run the session in place.',
    });
  const from = exists ? branch : base;
  start ??= branches.includes(from) ? await git.commitOf(repoPath, `refs/heads/${from}`) : undefined;
  if (!start) throw new ProblemError({ message: `There is no branch ${from}.`, hint: 'Choose another.' });
  if (!exists && branches.includes(branch))
    throw new ProblemError({ message: `The branch ${branch} exists already.`, hint: 'Choose another name.' });
  const { stdout } = await git.exec(repoPath, ['check-ref-format', '--branch', branch]);
  if (stdout.replace(/\r?\n$/, '') !== branch)
    throw new ProblemError({
      message: `git does not take "${branch}" as a branch's name.`,
      hint: 'Use letters, digits, `-` and `/`.',
    });
  return start;
}

/** Makes the worktree at the commit `start`, whose filters must be trusted. Returns what it lacks. */
export async function checkOut(git: Git, worktree: Worktree, start: string): Promise<Problem[]> {
  const { path, repoPath, branch, keepsBranch } = worktree;
  const failure = { message: 'The worktree could not be made.', hint: "git's reason is below." };
  const where = keepsBranch ? [path, branch] : ['--no-track', '-b', branch, path, start];
  const add = ['worktree', 'add', '--quiet', '--no-checkout', ...where];
  succeeded(await git.exec(repoPath, add), failure);
  await shareKeys(git, worktree);
  // A conditional include can give the new branch or folder filters of its own.
  await git.requireFilters(path, start);
  // With the network, which Git LFS and a partial clone need.
  const result = await git.asUser(path, ['reset', '--quiet', '--hard', '--no-recurse-submodules'], {}, NO_HOOKS);
  succeeded(result, failure);
  const failed = failedFilter(result);
  return [...(failed ? [failed] : []), ...(await complete(git, worktree, path))];
}
