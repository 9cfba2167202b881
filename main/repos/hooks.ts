import { stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Sync } from '../../shared/ship.ts';
import { expandHome } from '../common/paths.ts';
import type { Git } from './git.ts';
import { hooksIn, hooksPathOf } from './worktree-hooks.ts';

const MESSAGE = ['prepare-commit-msg', 'commit-msg'];
const MERGE = ['pre-merge-commit', ...MESSAGE, 'post-merge'];
const HOOKS = {
  commit: ['pre-commit', ...MESSAGE, 'post-commit'],
  push: ['pre-push'],
  pull: MERGE,
  update: MERGE,
  merge: MERGE,
};
const WITH_ANY_STEP = ['post-index-change', 'reference-transaction'];

/** The hooks that git can run for a step in this folder, in their order. */
export async function hooksFor(
  git: Git,
  folder: string,
  step: Sync | 'commit' | 'merge',
  home: string,
): Promise<string[]> {
  const [{ top, common }, setting] = await Promise.all([git.checkout(folder), hooksPathOf(git, folder)]);
  const place = resolve(top, expandHome(setting ?? join(common, 'hooks'), home));
  const present = await hooksIn(place);
  const hooks = [...HOOKS[step], ...WITH_ANY_STEP].filter((name) => present.includes(name));
  const exists = (path: string): Promise<boolean> => stat(path).then(Boolean, () => false);
  if (basename(place) !== '_' || !(await exists(join(place, 'h')))) return hooks;
  // Husky has a stub for every hook, which does nothing unless the real one is a folder higher.
  const real = await Promise.all(hooks.map((name) => exists(join(dirname(place), name))));
  return hooks.filter((_, index) => real[index]);
}
