// Whether `Routine` covers a command or a file, beyond what its list of rules says word for word.
import type { DiskPaths } from '../disk-paths.ts';
import { onlyReads } from '../file-risks.ts';
import type { CommandPart, FileAccess, Part } from '../parts.ts';
import { isChange } from '../sandboxed/file-access.ts';
import { definesCommands } from '../sensitive-paths.ts';
import { Options } from '../shell/options.ts';
import { withoutGitOptions } from './command-words.ts';
import { isGitHubRead } from './read-github.ts';
import { routineSpelling } from './routine-spelling.ts';
import type { RuleIndex } from './rule-index.ts';

/** Wrappers that add nothing to a command but a tool's version or shorter output. */
const ROUTINE_WRAPPER = /^(rtk|mise (exec|x) --) /;
const SCRATCH_CACHE = /^(GO(MOD)?CACHE|\w+_CACHE(_DIR)?|CARGO_TARGET_DIR)=(\/private)?\/tmp(\/\w[\w.-]*)+$/;

/** For a file outside the repository. */
export function isRoutineFile(file: FileAccess): boolean {
  const { ordinary } = file.target;
  if (ordinary === 'installed') return !isChange(file);
  return ordinary === 'temporary-folder' ? file.use === 'list' : ordinary === 'scratch';
}

const isNear = (file: FileAccess, folder: string, paths: DiskPaths): boolean =>
  paths.isWithin(folder, file.target.real) || isRoutineFile(file);

/** Moving or copying single files is an edit. A folder could hold a file that defines commands. */
function movesFiles(
  [program]: string[],
  { invocation, files }: CommandPart,
  folder: string,
  paths: DiskPaths,
): boolean {
  const isPlain = ({ target, whole, reached }: FileAccess): boolean =>
    !whole && !reached && (target.ordinary !== undefined || target.path === target.real);
  return (
    (program === 'mv' || program === 'cp') &&
    new Options(invocation.words.slice(1)).only('-f -n -p -v --') &&
    files.every((file) => isPlain(file) && isNear(file, folder, paths))
  );
}

export function isRoutineCommand(index: RuleIndex, part: CommandPart, folder: string): boolean {
  const { invocation, files, inner, elsewhere } = part;
  const { paths } = index;
  // Routine is a grant to edit files, by whichever means.
  const redefines = files.some(
    (file) => isChange(file) && !file.whole && definesCommands(file.target.real) && !file.target.ordinary,
  );
  if (!index.routine || elsewhere || redefines) return false;
  const given = withoutGitOptions(invocation, paths, (entered) =>
    files.some((file) => file.target.path === entered && isNear(file, folder, paths)),
  );
  const words = given.slice(given.findIndex((word) => !SCRATCH_CACHE.test(word)));
  const listed = (form: string[]): boolean =>
    index.forCommand(form).some(({ command, routine }) => routine && command?.matches(form));
  if (listed(words) || listed(routineSpelling(words, folder))) return true;
  if (isGitHubRead(part) || movesFiles(words, part, folder, paths)) return true;

  const isRoutine = (each: Part): boolean =>
    each.kind === 'command' &&
    ((onlyReads(each) && each.inner.length === 0 && each.files.every((file) => isNear(file, folder, paths))) ||
      isRoutineCommand(index, each, folder));
  return ROUTINE_WRAPPER.test(`${words.slice(0, 3).join(' ')} `) && inner.length > 0 && inner.every(isRoutine);
}
