import { basename, join } from 'node:path';
import type { RiskLevel, RiskReason } from '../../../shared/action.ts';
import { isWithin, kindOfPath } from '../../common/paths.ts';
import type { FileAccess } from './parts.ts';
import { isBuildOutput, isSecret, runsLater } from './sensitive-paths.ts';
import type { FileUse } from './shell/file-use.ts';
import { SECRET_WORD } from './shell/hazards.ts';
import type { Target, Terrain } from './workspace-files.ts';

export interface Examined {
  files: FileAccess[];
  reasons: RiskReason[];
}

export const LOOKS_OUTSIDE = 'Looks outside the repository.';

const holdsSecrets = (target: Target, terrain: Terrain): boolean => terrain.spellings(target).some(isSecret);
const reason = (level: RiskLevel, text: string): RiskReason[] => [{ level, text }];

async function examineRead(
  target: Target,
  { use, reach, pattern = '' }: Omit<FileUse, 'word'>,
  terrain: Terrain,
): Promise<Examined> {
  const inside = terrain.inside(target);
  const secret = use !== 'list' && holdsSecrets(target, terrain);
  // To an unknown program, `credentials` is a file only if there is one.
  if (
    secret &&
    (use === 'read' || !inside || basename(target.path).includes('.') || (await kindOfPath(target.real)) !== 'missing')
  ) {
    const looksLikeCode = use === 'mention' && /^(process|import\.meta|os|\$)\.env/.test(basename(target.path));
    if (!looksLikeCode)
      return {
        files: [{ use, target }],
        reasons: reason('high', `Reads ${basename(target.path)}, which holds secrets.`),
      };
  }
  const searches = reach !== undefined && (await kindOfPath(target.real)) === 'folder';
  if (!inside) {
    const everything = searches && isWithin(target.real, terrain.home);
    const reasons =
      everything ||
      (SECRET_WORD.test(pattern) &&
        isWithin(terrain.home, target.real) &&
        /^.\./.test(target.real.slice(terrain.home.length)))
        ? reason('high', 'Searches where your secrets are kept.')
        : use === 'mention'
          ? []
          : reason('medium', LOOKS_OUTSIDE);
    return { files: [{ use, target, whole: searches }], reasons };
  }
  if (!searches) return { files: [{ use, target }], reasons: [] };

  const paths = await terrain.reached(target.real, reach);
  if (!paths)
    return {
      files: [{ use, target, whole: true }],
      reasons: reason('medium', 'Searches too many files to check them for secrets.'),
    };
  const reached = paths.map((path): FileAccess => ({ use: 'read', target: { path, real: path }, reached: true }));
  const found = paths.find((path) => isSecret(path.slice(terrain.folder.length)));
  const reasons = found
    ? reason(SECRET_WORD.test(pattern) ? 'high' : 'medium', `Also reads ${basename(found)}, which holds secrets.`)
    : [];
  return { files: [{ use, target }, ...reached], reasons };
}

/** What doing this to one path puts at risk. */
export async function examine(target: Target, fileUse: Omit<FileUse, 'word'>, terrain: Terrain): Promise<Examined> {
  const { use } = fileUse;
  if (use !== 'write' && use !== 'delete') return examineRead(target, fileUse, terrain);
  const reasons = [
    ...(terrain.inside(target)
      ? []
      : reason('high', `${use === 'write' ? 'Writes' : 'Deletes'} outside the repository.`)),
    ...(terrain.spellings(target).some(runsLater)
      ? reason('high', "Changes a start-up file, git's own files or CI, which run later without asking.")
      : []),
  ];
  return { files: [{ use, target, whole: use === 'delete' && (await kindOfPath(target.real)) === 'folder' }], reasons };
}

/** `names` narrows the deletion to files of those names, anywhere under the targets. */
export async function recursiveDeletion(targets: Target[], names: string[], terrain: Terrain): Promise<RiskReason[]> {
  if (
    targets.some(({ real }) => isWithin(real, terrain.home) || (names.length === 0 && isWithin(real, terrain.folder)))
  ) {
    return reason('critical', 'Deletes the whole repository, or a folder above it.');
  }
  const paths = targets.flatMap(({ real }) => (names.length > 0 ? names.map((name) => join(real, name)) : [real]));
  const rebuilt =
    targets.length > 0 &&
    targets.every((target) => terrain.inside(target)) &&
    paths.every((path) => isBuildOutput(path.slice(terrain.folder.length)));
  return rebuilt && paths.length <= 500 && (await terrain.ignores(paths))
    ? []
    : reason('high', 'Deletes folders and everything in them.');
}
