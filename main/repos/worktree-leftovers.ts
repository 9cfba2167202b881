// Finds what removing a worktree would destroy. `git status` shows only part of that.
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, posix, relative, resolve } from 'node:path';
import type { Leftovers, Worktree } from '../../shared/changes.ts';
import { kindOfPath, withForwardSlashes } from '../common/paths.ts';
import { type Git, outputOf, split } from './git.ts';
import { IndexFile } from './index-file.ts';
import { findRepositories } from './scan.ts';
import { trackedIn } from './worktree-checkout.ts';

const LOG = ['log', '--format=%h %s', '--ignore-missing'];

interface Files {
  uncommitted: string[];
  ignored: string[];
}

/** The folders in which git keeps a worktree's HEAD, index and submodules. They outlive the worktree's own. */
export async function recordsOf(common: string, path: string): Promise<string[]> {
  const records: string[] = [];
  for (const name of await readdir(join(common, 'worktrees')).catch(() => [])) {
    const folder = join(common, 'worktrees', name);
    const named = await readFile(join(folder, 'gitdir'), 'utf8').catch(() => '');
    if (named && dirname(resolve(folder, named.trim())) === path) records.push(folder);
  }
  return records;
}

/** Edits that `skip-worktree` or `assume-unchanged` keeps out of `git status`. */
async function hiddenEdits(git: Git, top: string): Promise<string[]> {
  const tagged = await git.names(top, ['ls-files', '-z', '-v']);
  const flagged = new Set(tagged.filter((entry) => /^[Sa-z]/.test(entry)).map((entry) => entry.slice(2)));
  if (flagged.size === 0) return [];
  return IndexFile.scratch(git, await git.checkout(top), async (index) => {
    // Writing the index compares files, so this too must leave untrusted filters off.
    const options = { env: { GIT_INDEX_FILE: index.path }, input: [...flagged].join('\0') };
    for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
      await git.run(top, ['update-index', flag, '-z', '--stdin'], options);
    const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all', '--untracked-files=no'];
    const lines = split(await git.run(top, args, { env: options.env, asked: true }));
    return lines.filter((line) => /^.[MT]/.test(line) && flagged.has(line.slice(3))).map((line) => line.slice(3));
  });
}

/** Repositories in tracked, new and ignored folders. git mentions only the second kind, and as plain folders. */
async function nestedRepositories(top: string, tracked: string[], listed: string[]): Promise<string[]> {
  const folders = new Set<string>();
  for (const file of tracked)
    for (let folder = posix.dirname(file); folder !== '.' && !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  const found: string[] = [];
  for (const folder of folders) if ((await kindOfPath(join(top, folder, '.git'))) !== 'missing') found.push(folder);
  for (const folder of listed.filter((path) => path.endsWith('/') && !path.endsWith('node_modules/')))
    for await (const path of findRepositories(join(top, folder))) found.push(withForwardSlashes(relative(top, path)));
  return found;
}

/** Paths start with `prefix`, which leads from the worktree to the checkout at `top`. */
async function filesOnlyIn(git: Git, top: string, prefix = ''): Promise<Files> {
  const [entries, hidden, { files, submodules }] = await Promise.all([
    git.uncommitted(top, '--ignored=matching'),
    hiddenEdits(git, top),
    trackedIn(git, top),
  ]);
  const listed = entries.map(({ path }) => path);
  const repositories = await nestedRepositories(top, files, listed);
  const paths = (ignored: boolean): string[] =>
    entries
      .filter(({ path, status }) => (status === '!!') === ignored && !repositories.includes(path.slice(0, -1)))
      .map(({ path }) => prefix + path);
  const found = {
    uncommitted: [...new Set([...paths(false), ...hidden.map((path) => prefix + path)])],
    ignored: paths(true),
  };
  for (const path of submodules) {
    const folder = join(top, path);
    const entry = await kindOfPath(join(folder, '.git'));
    if (entry === 'folder') repositories.push(path);
    const inside =
      entry === 'file'
        ? await filesOnlyIn(git, folder, `${prefix}${path}/`)
        : { uncommitted: [], ignored: [] as string[] };
    // git does not look into the folder of a submodule that is not checked out.
    const strays = entry === 'missing' ? await readdir(folder).catch(() => []) : [];
    found.uncommitted = [
      ...found.uncommitted,
      ...inside.uncommitted,
      ...strays.map((name) => `${prefix}${path}/${name}`),
    ];
    found.ignored = [...found.ignored, ...inside.ignored];
  }
  found.uncommitted.push(...repositories.map((path) => `${prefix}${path}/ (a repository, with its history)`));
  return found;
}

async function* gitFoldersUnder(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  if (entries.some((entry) => entry.name === 'HEAD' && entry.isFile())) {
    yield folder;
    yield* gitFoldersUnder(join(folder, 'modules'));
    return;
  }
  for (const entry of entries) if (entry.isDirectory()) yield* gitFoldersUnder(join(folder, entry.name));
}

/** A worktree has its own clone of each submodule. These commits are neither pushed nor in the main checkout's clone. */
async function submoduleCommits(git: Git, record: string, mainGitFolder: string): Promise<string[]> {
  const inFolder = (folder: string, args: string[], input?: string): ReturnType<Git['exec']> =>
    git.exec(folder, args, { input, env: { GIT_DIR: folder, GIT_WORK_TREE: folder } });
  const lines: string[] = [];
  for await (const folder of gitFoldersUnder(join(record, 'modules'))) {
    const log = await inFolder(folder, ['log', '--format=%H %s', '--all', '--not', '--remotes', '--']);
    const commits = split(outputOf(log), '\n');
    const ids = commits.map((line) => `${line.slice(0, line.indexOf(' '))}\n`).join('');
    const known = await inFolder(join(mainGitFolder, relative(record, folder)), ['cat-file', '--batch-check'], ids);
    const name = withForwardSlashes(relative(join(record, 'modules'), folder)).replaceAll('/modules/', '/');
    for (const line of commits) {
      const [, id = '', subject] = /^(\w+) (.*)$/s.exec(line) ?? [];
      if (!known.stdout.includes(`${id} commit`)) lines.push(`${id.slice(0, 7)} ${subject} (in the submodule ${name})`);
    }
  }
  return lines;
}

/** Commits that only the worktree's own HEAD and refs lead to. */
async function strandedCommits(git: Git, repoPath: string, record: string): Promise<string[]> {
  const tips = ['HEAD', '--glob=refs/worktree/*', '--not', '--branches', '--tags', '--remotes', '--'];
  const env = { GIT_DIR: record, GIT_WORK_TREE: record, GIT_COMMON_DIR: dirname(dirname(record)) };
  return split(outputOf(await git.exec(repoPath, [...LOG, ...tips], { env })), '\n');
}

/** The base counts as it is here and on its remotes, since a worktree can start ahead of the local one. */
export function unmergedCommits(git: Git, { repoPath, branch, base }: Worktree): Promise<string[]> {
  const bases = branch === base ? [] : [`refs/heads/${base}`];
  const fetched = ['upstream', 'origin'].map((remote) => `refs/remotes/${remote}/${base}`);
  return git.names(repoPath, [...LOG, `refs/heads/${branch}`, '--not', ...bases, ...fetched, '--'], '\n');
}

export async function leftoversOf(git: Git, worktree: Worktree): Promise<Leftovers> {
  const { path, repoPath } = worktree;
  const there = (await kindOfPath(path)) === 'folder';
  const files = there ? await filesOnlyIn(git, path) : { uncommitted: [], ignored: [] };
  // A repository that has been deleted took the worktree's commits with it.
  const main = there || (await kindOfPath(repoPath)) === 'folder' ? await git.checkout(repoPath) : undefined;
  const lost: string[] = [];
  for (const record of main ? await recordsOf(main.common, path) : [])
    lost.push(
      ...(await strandedCommits(git, repoPath, record)),
      ...(await submoduleCommits(git, record, main?.own ?? '')),
    );
  const found = { ...files, lost, unmerged: main ? await unmergedCommits(git, worktree) : [] };
  return { ...found, fingerprint: createHash('sha256').update(JSON.stringify(found)).digest('hex') };
}
