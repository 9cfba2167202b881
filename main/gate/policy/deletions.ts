// What a command puts at risk by deleting more than single files.
import type { RiskReason } from '../../../shared/action.ts';
import { recursiveDeletion } from './file-risks.ts';
import type { FileAccess } from './parts.ts';
import type { FileUse } from './shell/file-use.ts';
import type { Invocation } from './shell/line.ts';
import { Options, programOf } from './shell/options.ts';
import type { Word } from './shell/words.ts';
import { targetsOf } from './word-targets.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

/** One word such as `"/tmp/build-$id"`, of which only the end is unknown. */
async function isScratchName({ text, unknown }: Word, workspace: WorkspaceFiles): Promise<boolean> {
  if (unknown !== 'one' || !/^\/tmp\/\w/.test(text) || text.includes('..')) return false;
  const target = await workspace.target(workspace.folder, text);
  // With nothing to contain it, a variable could lead out of the folder. The shell's own number cannot.
  return workspace.contained
    ? workspace.disposable(target)
    : workspace.scratch(target) && !/[$`]/.test(text.replaceAll('$$', ''));
}

/** `rm -r /tmp/*` takes every program's files with it. */
async function sweepsTemporary({ words, cwds }: Invocation, workspace: WorkspaceFiles): Promise<boolean> {
  // Each pattern, up to its first name that starts with a wildcard.
  const patterns = words.flatMap((word) => {
    const at = word.glob ? word.text.search(/(?<=^|\/)\.?[*?[]/) : -1;
    return at < 0 ? [] : [{ ...word, text: `${word.text.slice(0, at)}*` }];
  });
  const targets = await Promise.all(patterns.map((word) => targetsOf(word, cwds, workspace)));
  return targets.flat().some((target) => workspace.amongOthers(target));
}

/** A folder that is moved to the temporary folder is as good as deleted. */
async function movesAway(words: Word[], files: FileAccess[], workspace: WorkspaceFiles): Promise<boolean> {
  if (programOf(words) !== 'mv' || !files.some(({ use, target }) => use === 'write' && workspace.scratch(target)))
    return false;
  const sources = files.filter(({ use, target, reached }) => use === 'read' && !reached && workspace.inside(target));
  const kinds = await Promise.all(sources.map(({ target }) => workspace.kindOf(target.real)));
  const folders = sources.filter((_, index) => kinds[index] === 'folder').map(({ target }) => target);
  return folders.length > 0 && (await recursiveDeletion(folders, {}, workspace)).length > 0;
}

async function recursiveRisks(
  words: Word[],
  uses: FileUse[],
  cwds: string[],
  workspace: WorkspaceFiles,
): Promise<RiskReason[]> {
  const recursive = /^(rimraf|trash)$/.test(programOf(words)) || new Options(words.slice(1)).has('-r -R --recursive');
  const reasons: RiskReason[] = [];
  for (const { word } of uses.filter(({ use }) => use === 'delete')) {
    if (!recursive && !word.unknown) continue;
    const blind = word.unknown && !word.below;
    if (blind && (await isScratchName(word, workspace))) continue;
    const targets = blind ? [] : await targetsOf(word, cwds, workspace);
    const kinds = await Promise.all(targets.map(({ real }) => workspace.kindOf(real)));
    if (targets.length === 0 || kinds.some((kind) => kind !== 'file'))
      reasons.push(...(await recursiveDeletion(targets, word.below ?? {}, workspace)));
  }
  return reasons;
}

/** `words` have their file patterns expanded. */
export async function deletionRisks(
  invocation: Invocation,
  { words, uses, files }: { words: Word[]; uses: FileUse[]; files: FileAccess[] },
  workspace: WorkspaceFiles,
): Promise<RiskReason[]> {
  const reasons = await recursiveRisks(words, uses, invocation.cwds, workspace);
  if (uses.some(({ use }) => use === 'delete') && (await sweepsTemporary(invocation, workspace)))
    reasons.push({ level: 'high', text: "Deletes other programs' temporary files too." });
  if (await movesAway(words, files, workspace))
    reasons.push({ level: 'high', text: 'Moves a folder out of the repository.' });
  return reasons;
}
