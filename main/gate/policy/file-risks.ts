import type { RiskLevel, RiskReason } from '../../../shared/action.ts';
import type { FileAccess, Part } from './parts.ts';
import { isBuildOutput, isLitter, isSecret, runsLater } from './sensitive-paths.ts';
import type { FileUse } from './shell/file-use.ts';
import { SECRET_WORD } from './shell/hazards.ts';
import type { Word } from './shell/words.ts';
import type { Target, WorkspaceFiles } from './workspace-files.ts';

export interface FileAssessment {
  files: FileAccess[];
  reasons: RiskReason[];
}

const LOOKS_OUTSIDE = 'Looks outside the repository.';

/** True for a part on the built-in list, of which nothing is in question but where it reads. */
export const onlyReads = ({ harmless, reasons }: Part): boolean =>
  harmless && reasons.every(({ level, text }) => level === 'low' || text === LOOKS_OUTSIDE);

export const CHANGES_ELSEWHERE: RiskReason = { level: 'medium', text: 'May change something on another machine.' };

/** The files of a part that are neither the repository's nor an agent's own. */
export const filesBeyond = ({ files }: Part, workspace: WorkspaceFiles): FileAccess[] =>
  files.filter(({ target }) => !workspace.inside(target) && !workspace.agentFile(target));

const holdsSecrets = (target: Target, workspace: WorkspaceFiles): boolean => workspace.spellings(target).some(isSecret);
const reason = (level: RiskLevel, text: string): RiskReason[] => [{ level, text }];

async function assessRead(
  target: Target,
  { use, reach, pattern = '' }: Omit<FileUse, 'word'>,
  workspace: WorkspaceFiles,
): Promise<FileAssessment> {
  const { paths } = workspace;
  const name = paths.path.basename(target.path);
  const inside = workspace.inside(target);
  const secret = use !== 'list' && holdsSecrets(target, workspace);
  // To an unknown program, `credentials` is a file only if there is one.
  if (
    secret &&
    (use === 'read' || !inside || name.includes('.') || (await workspace.kindOf(target.real)) !== 'missing')
  ) {
    const looksLikeCode = use === 'mention' && /^(process|import\.meta|os|\$)\.env/.test(name);
    if (!looksLikeCode)
      return {
        files: [{ use, target }],
        reasons: reason('high', `Reads ${name}, which holds secrets.`),
      };
  }
  const searches = reach !== undefined && (await workspace.kindOf(target.real)) === 'folder';
  if (workspace.disposable(target)) return { files: [{ use, target, whole: searches }], reasons: [] };
  if (!inside && !workspace.agentFile(target)) {
    const everything = searches && paths.isWithin(target.real, workspace.home);
    const reasons =
      everything ||
      (SECRET_WORD.test(pattern) &&
        paths.isWithin(workspace.home, target.real) &&
        /^.\./.test(target.real.slice(workspace.home.length)))
        ? reason('high', 'Searches where your secrets are kept.')
        : use === 'mention'
          ? []
          : reason('medium', LOOKS_OUTSIDE);
    return { files: [{ use, target, whole: searches }], reasons };
  }
  if (!searches) return { files: [{ use, target }], reasons: [] };

  const all = await workspace.reached(target.real, reach);
  if (!all)
    return {
      files: [{ use, target, whole: true }],
      reasons: reason('medium', 'Searches too many files to check them for secrets.'),
    };
  const reached = all.map((path): FileAccess => ({ use: 'read', target: { path, real: path }, reached: true }));
  const found = all.find((path) => isSecret(path.slice((inside ? workspace.folder : target.real).length)));
  const reasons = found
    ? reason(
        SECRET_WORD.test(pattern) ? 'high' : 'medium',
        `Also reads ${paths.path.basename(found)}, which holds secrets.`,
      )
    : [];
  return { files: [{ use, target }, ...reached], reasons };
}

/** What doing this to one path puts at risk. */
export async function assessFile(
  target: Target,
  fileUse: Omit<FileUse, 'word'>,
  workspace: WorkspaceFiles,
): Promise<FileAssessment> {
  const { use } = fileUse;
  // To an unknown program, `HEAD~1` is no file.
  if (use !== 'mention' && use !== 'list' && workspace.paths.hasShortName(target.real))
    workspace.fault(new Error(`${target.real} can be the short name of another file.`));
  if (use !== 'write' && use !== 'delete') {
    const { files, reasons } = await assessRead(target, fileUse, workspace);
    return { files: fileUse.pattern ? files.map((file) => ({ ...file, searched: true })) : files, reasons };
  }
  const isMemory = /memory$/.test(workspace.agentFile(target) ?? '');
  const reasons = [
    ...(workspace.mayChange(target) ||
    workspace.scratch(target) ||
    isMemory ||
    (use === 'write' && workspace.temporary(target))
      ? []
      : reason('high', `${use === 'write' ? 'Writes' : 'Deletes'} outside the repository.`)),
    ...(workspace.spellings(target).some(runsLater)
      ? reason('high', "Changes a start-up file, git's own files or CI, which run later without asking.")
      : []),
  ];
  return {
    files: [{ use, target, whole: use === 'delete' && (await workspace.kindOf(target.real)) === 'folder' }],
    reasons,
  };
}

/** `below` narrows the deletion to some of the files under the targets. */
export async function recursiveDeletion(
  all: Target[],
  { names = [], selected = false }: Partial<NonNullable<Word['below']>>,
  workspace: WorkspaceFiles,
): Promise<RiskReason[]> {
  const targets = all.filter((target) => !workspace.disposable(target) && !workspace.scratch(target));
  if (all.length > 0 && targets.length === 0) return [];
  const { paths } = workspace;
  const narrowed = selected || names.length > 0;
  if (
    targets.some(
      ({ real }) => paths.isWithin(real, workspace.home) || (!narrowed && paths.isWithin(real, workspace.folder)),
    )
  )
    return reason(
      'critical',
      narrowed
        ? 'Deletes what it finds anywhere in your home folder.'
        : 'Deletes the whole repository, or a folder above it.',
    );
  const deleted = targets.flatMap(({ real }) =>
    names.length > 0 ? names.map((name) => paths.path.join(real, name)) : [real],
  );
  const inside = targets.length > 0 && targets.every((target) => workspace.inside(target));
  if (inside && deleted.every((path) => isLitter(paths.path.basename(path)))) return [];
  const rebuilt = inside && deleted.every((path) => isBuildOutput(path.slice(workspace.folder.length)));
  if (rebuilt && deleted.length <= 500 && (await workspace.ignores(deleted))) return [];
  return reason('high', narrowed ? 'Deletes everything that it finds.' : 'Deletes folders and everything in them.');
}
