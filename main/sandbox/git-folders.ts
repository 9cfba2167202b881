// Finds a working folder's git data, and the files that git runs or obeys there.
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { expandHome, realPathOrSelf, realTarget } from '../common/paths.ts';
import type { ProgramResult } from '../process/run-program.ts';
import type { GitFolders } from './boundary.ts';

/** Runs git with hooks off. */
export type RunGit = (folder: string, args: string[], input?: string) => Promise<ProgramResult>;

export interface ConfigEntry {
  key: string;
  value: string;
}

const entryOf = (text: string): ConfigEntry => {
  const [key = '', ...lines] = text.split('\n');
  return { key, value: lines.join('\n') };
};

/** Nothing if git cannot read it. Includes are not followed. */
export async function parseConfig(text: string, git: RunGit): Promise<ConfigEntry[] | undefined> {
  const { code, stdout } = await git('/', ['config', '--no-includes', '--file', '-', '--list', '-z'], text);
  return code === 0 ? stdout.split('\0').filter(Boolean).map(entryOf) : undefined;
}

/** The settings in force, each with the file that it comes from. */
async function settingsOf(top: string, git: RunGit): Promise<(ConfigEntry & { file: string })[]> {
  const { stdout } = await git(top, ['config', '--list', '--show-origin', '-z']);
  return [...stdout.matchAll(/([^\0]*)\0([^\0]*)\0/g)]
    .filter(([, origin]) => origin?.startsWith('file:'))
    .map(([, origin = '', entry = '']) => ({ ...entryOf(entry), file: resolve(top, origin.slice('file:'.length)) }));
}

/** A `.git` file can name any folder. Only one that names this working tree in return becomes writable. */
async function belongsTo(top: string, own: string, common: string, workTree: string | undefined): Promise<boolean> {
  if (own === common) return own === join(top, '.git') || realPathOrSelf(resolve(own, workTree ?? '.')) === top;
  const named = await readFile(join(own, 'gitdir'), 'utf8').catch(() => '');
  return dirname(own) === join(common, 'worktrees') && realPathOrSelf(dirname(resolve(own, named.trim()))) === top;
}

export async function gitFoldersOf(folder: string, home: string, git: RunGit): Promise<GitFolders | undefined> {
  const names = ['--show-toplevel', '--git-dir', '--git-common-dir'];
  const { code, stdout } = await git(folder, ['rev-parse', '--path-format=absolute', ...names]);
  const [top, own, common] = stdout.split('\n').filter(Boolean).map(realPathOrSelf);
  if (code !== 0 || !top || !own || !common) return undefined;
  const settings = await settingsOf(top, git);
  const valueOf = (key: string): string | undefined => settings.findLast((entry) => entry.key === key)?.value;
  if (!(await belongsTo(top, own, common, valueOf('core.worktree')))) return undefined;

  const hooks = resolve(top, expandHome(valueOf('core.hookspath') ?? join(common, 'hooks'), home));
  const scripts = (await readdir(hooks, { withFileTypes: true }).catch(() => []))
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(hooks, name));
  const included = settings
    .filter(({ key }) => /^include(if\..*)?\.path$/.test(key))
    .map(({ value, file }) => resolve(dirname(file), expandHome(value, home)));
  const monitor = valueOf('core.fsmonitor');
  const named = [hooks, ...included, ...(monitor?.includes('/') ? [resolve(top, monitor)] : [])];
  const real = await Promise.all([...named, ...scripts].map((path) => realTarget(path)));
  return { own, common, trusted: [...new Set([...named, ...real])] };
}
