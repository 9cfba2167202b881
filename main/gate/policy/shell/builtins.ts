import type { DiskPaths } from '../disk-paths.ts';
import type { DiskView } from './line.ts';
import { Options } from './options.ts';
import type { Scope } from './scope.ts';
import type { Word, WordContext } from './words.ts';

const CHANGES_THE_SHELL = /^(alias|trap|hash|enable|shopt|setopt|popd|let|fc|bind|complete|compgen)$/;
const SETS_VARIABLES =
  /^(read|readarray|mapfile|getopts|declare|typeset|local|readonly|export|unset|source|\.|printf)$/;

/** Applies what a builtin does to the shell itself: its folder, its variables, or the meaning of later commands. */
export function changeShell(
  words: Word[],
  { scope, coveredByWrapper }: { scope: Scope; coveredByWrapper: boolean },
  { home, giveUp }: WordContext,
  paths: DiskPaths,
  view?: DiskView,
): void {
  const name = words[0]?.text ?? '';
  if (CHANGES_THE_SHELL.test(name) && !coveredByWrapper) giveUp(`${name} changes what later commands mean`);
  if (SETS_VARIABLES.test(name) && (name !== 'printf' || words[1]?.text.startsWith('-v'))) scope.forgetVariables();
  if (name !== 'cd' && name !== 'pushd') return;
  scope.entered = undefined;
  const options = new Options(words.slice(1));
  const [target] = options.operands;
  if (
    target?.unknown ||
    target?.glob ||
    /^[-+]\d*$/.test(target?.text ?? '') ||
    !options.only('--') ||
    options.operands.length > 1
  )
    giveUp('only running it tells which folder it changes to', 'files');
  else scope.changeFolder(target?.text ?? home, paths, view?.onDisk);
}
