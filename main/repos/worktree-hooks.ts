// A relative `core.hooksPath` is looked up in each worktree. Where git ignores that folder, as it does Husky's, a new
// worktree has no hooks, and git does not say so.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Worktree } from '../../shared/changes.ts';
import type { Problem } from '../../shared/problem.ts';
import { someOf } from '../../shared/text.ts';
import { expandHome, withForwardSlashes } from '../common/paths.ts';
import type { Git } from './git.ts';
import { copyIgnored } from './ignored-files.ts';

const HOOK_NAME = /^((pre|post|prepare)-[a-z-]+|commit-msg|reference-transaction)$/;

export const hooksPathOf = async (git: Git, folder: string): Promise<string | undefined> =>
  (await git.settings(folder, '^core\\.hookspath$')).at(-1)?.value;

export async function hooksIn(folder: string): Promise<string[]> {
  const hooks: string[] = [];
  for (const name of (await readdir(folder).catch(() => [])).filter((each) => HOOK_NAME.test(each))) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats?.isFile() && (process.platform === 'win32' || stats.mode & 0o100)) hooks.push(name);
  }
  return hooks;
}

/** Copies the ignored files of the hooks' folder that the worktree lacks, and names the hooks that still would not run. */
export async function provideHooks(git: Git, worktree: Worktree): Promise<Problem[]> {
  const { path, repoPath } = worktree;
  const setting = await hooksPathOf(git, path);
  if (!setting || isAbsolute(setting) || setting.startsWith('~')) return [];
  const route = withForwardSlashes(relative(repoPath, resolve(repoPath, setting)));
  // Hooks at the very top would bring every ignored file with them.
  if (route) await copyIgnored(git, worktree, `:(literal)${route}`);
  const present = await hooksIn(resolve(path, setting));
  const missing = (await hooksIn(resolve(repoPath, setting))).filter((name) => !present.includes(name));
  if (missing.length === 0) return [];
  return [
    {
      message: `These hooks of ${basename(repoPath)} do not run in this worktree: ${someOf(missing)}`,
      hint: `It lacks them in \`${setting}\`. Install them there, or make \`core.hooksPath\` absolute.`,
    },
  ];
}

/** Making a worktree runs no hook, since nobody has been asked about that one. */
export async function skippedCheckoutHook(git: Git, path: string, home: string): Promise<Problem[]> {
  const setting = (await hooksPathOf(git, path)) ?? join((await git.checkout(path)).common, 'hooks');
  const folder = resolve(path, expandHome(setting, home));
  if (!(await hooksIn(folder)).includes('post-checkout')) return [];
  // Husky has a stub for every hook, which looks for the real one a folder higher.
  const file = join(basename(folder) === '_' ? dirname(folder) : folder, 'post-checkout');
  const lines = (await readFile(file, 'utf8').catch(() => '')).split('\n');
  // The one of Git LFS only marks files as locked.
  if (lines.every((line) => /^\s*(#|$)|git[ -]lfs/.test(line))) return [];
  return [{ message: 'The post-checkout hook was not run.', hint: `If the worktree needs it, run \`${file}\` there.` }];
}
