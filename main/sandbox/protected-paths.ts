// Paths in a writable folder that a contained command must not change, because what they hold runs outside later.
import { join, relative, sep } from 'node:path';
import { isWithin } from '../common/paths.ts';
import type { SessionPlaces } from './boundary.ts';

const AGENTS = [
  ...['.claude', '.codex', '.copilot', '.gemini', '.opencode'],
  ...['.mcp.json', 'opencode.json', 'opencode.jsonc'],
];
const EDITORS = ['.vscode', '.cursor', '.idea', '.zed', '.exrc', '.nvim.lua', '.dir-locals.el'];
const NAMES = new Set([...AGENTS, ...EDITORS, '.envrc', '.husky', '.githooks']);
/** mise trusts a folder, whatever its files come to hold, and a terminal there loads them unasked. */
const MISE = /^(\.?(mise|rtx)(\..+)?\.toml|\.miserc\.toml|\.mise|\.tool-versions)$/;
const IN_MISE_FOLDER = /^(config(\..+)?\.toml|mise(\..+)?\.toml|miserc\.toml|conf\.d)$/;
const NAMES_IN_GITHUB_FOLDER = new Set(['hooks', 'copilot', 'extensions', 'agents', 'mcp.json', 'lsp.json']);

/** The entries of a git folder that decide what git runs, or where it looks for that. */
export const GIT_CONTROL_NAMES = ['config', 'config.worktree', 'commondir', 'hooks'];

/** Installed packages often carry their authors' editor settings, and nobody opens an editor or an agent there. */
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'site-packages', '.venv', '.tox', 'Pods']);

/** Whether an entry of this name, in a folder of that name, holds settings or hooks. Case is ignored, as macOS does. */
export function isProtectedName(name: string, parentName: string): boolean {
  const lower = name.toLowerCase();
  const parent = parentName.toLowerCase();
  if (parent === '.github' && NAMES_IN_GITHUB_FOLDER.has(lower)) return true;
  return NAMES.has(lower) || MISE.test(lower) || (parent === 'mise' && IN_MISE_FOLDER.test(lower));
}

export const isDependencyFolder = (name: string): boolean => DEPENDENCY_FOLDERS.has(name);

/** In a linked worktree: the main checkout's own state, and every other worktree's. */
export function otherWorktreesData({ git }: Pick<SessionPlaces, 'git'>): string[] {
  if (!git) return [];
  const names = git.own === git.common ? ['worktrees'] : ['worktrees', 'HEAD', 'index', 'modules'];
  return names.map((name) => join(git.common, name));
}

/**
 * Whether an agent's file tool needs an answer to write at this real path, although it lies in a writable folder. All of
 * git's data counts, since only git has a reason to write there.
 */
export function isProtected({ folder, git }: Pick<SessionPlaces, 'folder' | 'git'>, path: string): boolean {
  if (git && [git.common, ...git.trusted].some((each) => isWithin(each, path))) return true;
  const names = (isWithin(folder, path) ? relative(folder, path) : path).split(sep);
  if (names.some((name) => name.toLowerCase() === '.git')) return true;
  const firstDependency = names.findIndex(isDependencyFolder);
  const own = firstDependency < 0 ? names : names.slice(0, firstDependency);
  return own.some((name, index) => isProtectedName(name, own[index - 1] ?? ''));
}
