import type { RiskReason, ShellAction } from '../../../shared/action.ts';
import { realTarget } from '../../common/paths.ts';
import { deletionRisks } from './deletions.ts';
import { changesElsewhere } from './elsewhere/commands.ts';
import { assessFile, CHANGES_ELSEWHERE, type FileAssessment } from './file-risks.ts';
import type { Analysis, CommandPart, FileAccess, Part } from './parts.ts';
import { readLine } from './shell-readings.ts';
import { ARGUMENTS_MATTER, type FileUse, fileUses } from './shell/file-use.ts';
import { isHarmless } from './shell/harmless.ts';
import { commandHazards, DOWNLOADER } from './shell/hazards.ts';
import type { Invocation, Redirection } from './shell/line.ts';
import { programOf } from './shell/options.ts';
import { readerNamed } from './shell/readers.ts';
import { offWindows, type Word } from './shell/words.ts';
import { expanded, targetsOf } from './word-targets.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

const CHANGES_A_SYSTEM: RiskReason = { level: 'medium', text: 'May change this machine or another.' };
const LONGEST_PATH = 1024;
const MOST_SUPPLIED = 2000;

/** A path that starts with what a command or a variable gives can lead anywhere, git's hooks included. Only the sandbox stops that. */
const blindWrite = (
  use: FileUse['use'],
  { unknown, below, text, span }: Word,
  { contained }: WorkspaceFiles,
): RiskReason[] =>
  !contained && use === 'write' && unknown && !below && /^"?[$`]/.test(text)
    ? [{ level: 'high', text: 'Writes to a place that only running it tells.', span }]
    : [];

async function assessUse(
  { word, ...use }: FileUse,
  cwds: string[],
  workspace: WorkspaceFiles,
): Promise<FileAssessment[]> {
  const { below, text, span } = word;
  if (!below && (text === '' || text.length > LONGEST_PATH || /^(-|\/dev\/(null|stdin))$/.test(text))) return [];
  const reach = below ? { ignored: !below.visibleOnly, hidden: true, include: below.names, exclude: [] } : use.reach;
  const supplied = below && use.use === 'mention' ? 'read' : use.use;
  const targets = await targetsOf(word, cwds, workspace);
  const results = await Promise.all(
    targets.map((target) =>
      assessFile(target, { ...use, use: supplied, reach: supplied === 'list' ? undefined : reach }, workspace),
    ),
  );
  const unvisited = (word.matches ?? [])
    .flatMap((name) => cwds.map((cwd) => workspace.paths.resolve(cwd, name)))
    .map((path): FileAccess => ({ use: supplied, target: { path, real: path }, reached: true }));
  return results.map(({ files, reasons }, index) => ({
    files: index === 0 ? files.concat(unvisited) : files,
    reasons: [...reasons, ...blindWrite(use.use, word, workspace)].map((reason) => ({ ...reason, span })),
  }));
}

/** git obeys the configuration of a repository that is committed inside this one, and that can run programs. */
async function inNestedRepository(folders: string[], workspace: WorkspaceFiles): Promise<boolean> {
  const { paths } = workspace;
  for (const start of folders) {
    for (
      let folder = start;
      folder !== workspace.folder && paths.isWithin(workspace.folder, folder);
      folder = paths.path.dirname(folder)
    ) {
      if ((await workspace.kindOf(paths.path.join(folder, 'HEAD'))) === 'file') return true;
    }
  }
  return false;
}

/** A name that `find` or `xargs` supplies could be taken for a flag, split at a space, or be a link to elsewhere. */
async function suppliedFilesArePlain(
  { cmdlet }: Invocation,
  words: Word[],
  uses: FileUse[],
  files: FileAccess[],
  workspace: WorkspaceFiles,
): Promise<boolean> {
  const supplied = words.filter((word) => word.below);
  const reached = supplied.length > 0 ? files.filter((file) => file.reached).map(({ target }) => target.path) : [];
  if (!supplied.every((word) => uses.some((use) => use.word === word)) || reached.length > MOST_SUPPLIED) return false;
  // A cmdlet is handed the files themselves.
  const splits = cmdlet ? /^$/ : /^-|[\s'"\\]/;
  const plain = await Promise.all(
    reached.map(
      async (path) =>
        !splits.test(workspace.paths.route(workspace.folder, path)) &&
        (await realTarget(path, workspace.paths.platform)) === path,
    ),
  );
  return plain.every(Boolean);
}

async function usesOf(invocation: Invocation, words: Word[], workspace: WorkspaceFiles): Promise<FileUse[]> {
  const { cwds, input, piped, shell, effect, alsoUses = [] } = invocation;
  const uses = words.length > 0 && effect !== 'none' ? fileUses(words, input, piped || input !== undefined) : [];
  for (const use of alsoUses)
    uses.push(...(await expanded([use.word], cwds, workspace)).map((word) => ({ ...use, word })));
  if (!shell || workspace.paths.windows) return uses;
  const asOnWindows = uses.filter(({ word }) => /\\|^[a-z]:\//i.test(word.text));
  return [...uses, ...asOnWindows.map((use) => ({ ...use, word: offWindows(use.word) }))];
}

async function commandPart(invocation: Invocation, workspace: WorkspaceFiles): Promise<CommandPart> {
  const { cwds, span, coveredByWrapper } = invocation;
  const words = await expanded(invocation.words, cwds, workspace);
  const uses = await usesOf(invocation, words, workspace);
  const assessments = (await Promise.all(uses.map((use) => assessUse(use, cwds, workspace)))).flat();
  const files = assessments.flatMap((each) => each.files);
  const deletions = await deletionRisks(invocation, { words, uses, files }, workspace);
  const own = [...commandHazards(invocation, words), ...deletions].map((reason) => ({ ...reason, span }));
  let harmless =
    isHarmless(invocation, words) && (await suppliedFilesArePlain(invocation, words, uses, files, workspace));
  if (harmless && programOf(words) === 'git') {
    const here = await Promise.all(cwds.map((cwd) => workspace.target(cwd, '.')));
    files.push(...here.map((target) => ({ use: 'list' as const, target })));
    harmless = !(await inNestedRepository(
      files.filter(({ use }) => use === 'list').map(({ target }) => target.real),
      workspace,
    ));
  }
  const filesUnknown = uses.some(({ word }) => word.unknown && !word.below);
  return {
    kind: 'command',
    invocation,
    span,
    coveredByWrapper,
    harmless,
    files,
    filesUnknown,
    inner: [],
    reasons: [...own, ...assessments.flatMap((each) => each.reasons)],
  };
}

async function redirectionParts(
  { use, target: word, cwds, span, coveredByWrapper, by }: Redirection,
  workspace: WorkspaceFiles,
): Promise<Part[]> {
  const targets = (
    await Promise.all((await expanded([word], cwds, workspace)).map((each) => targetsOf(each, cwds, workspace)))
  ).flat();
  return Promise.all(
    targets.map(async (target): Promise<Part> => {
      const { files, reasons } = await assessFile(target, { use }, workspace);
      return {
        kind: use,
        target,
        by,
        span,
        coveredByWrapper,
        harmless: use === 'read',
        files,
        reasons: [...reasons, ...blindWrite(use, word, workspace)].map((reason) => ({ ...reason, span })),
      };
    }),
  );
}

/** What is still known of a command whose analysis failed. */
function barePart(invocation: Invocation): CommandPart {
  const { span, coveredByWrapper } = invocation;
  return {
    kind: 'command',
    invocation,
    span,
    coveredByWrapper,
    harmless: false,
    files: [],
    filesUnknown: true,
    inner: [],
    reasons: [],
  };
}

/** Gives each wrapper the commands that it runs, and marks those that change something on another machine. */
function markEffects(commands: CommandPart[], writesInside: boolean): void {
  const byWords = new Map(commands.map((part) => [part.invocation.words, part]));
  for (const part of commands) {
    const wrapper = part.invocation.wrappers.findLast((words) => byWords.has(words));
    if (wrapper) byWords.get(wrapper)?.inner.push(part);
  }
  // Inner commands come after their wrappers.
  for (const part of commands.toReversed()) {
    const { invocation, inner, harmless, span } = part;
    const innerOnlyReads =
      inner.length > 0 &&
      !writesInside &&
      inner.every((each) => each.harmless && !(each.kind === 'command' && each.inner.length > 0));
    const beyond = invocation.effect === 'beyond';
    const own = beyond || (!harmless && changesElsewhere(invocation, innerOnlyReads, inner.length > 0));
    if (own) part.reasons.push({ ...(beyond ? CHANGES_A_SYSTEM : CHANGES_ELSEWHERE), span });
    part.elsewhere = own || inner.some((each) => each.elsewhere && each.coveredByWrapper);
  }
}

/** As PowerShell finds it: in any case, and with or without a program's ending. */
const fileName = (path: string): string => path.replace(/^.*[/\\]|\.(exe|cmd|bat)$/gis, '').toLowerCase();

/** Marks a command that runs a file which the same line has downloaded. */
function markDownloadsRun(commands: (Part & { kind: 'command' })[], parts: Part[]): void {
  const downloads = commands.filter(({ invocation }) => DOWNLOADER.test(programOf(invocation.words)));
  if (downloads.length === 0) return;
  const saved = [
    ...downloads.flatMap(({ files }) => files),
    ...parts.flatMap((part) => (part.kind === 'write' ? part.files : [])),
  ].filter(({ use }) => use === 'write');
  const names = [
    ...saved.map(({ target }) => target.path),
    ...downloads.flatMap(({ invocation }) =>
      invocation.words.map(({ text }) => text).filter((text) => text.includes('://')),
    ),
  ].map(fileName);
  for (const {
    invocation: { words, span },
    reasons,
  } of commands) {
    const script = /^((ba|z|da)?sh|source|\.)$/.test(programOf(words))
      ? words.slice(1, 2)
      : /^(pwsh|powershell|Start-Process)$/.test(programOf(words))
        ? words.slice(1)
        : words.slice(0, 1).filter(({ text }) => text.includes('/'));
    if (script.some(({ text }) => names.includes(fileName(text))))
      reasons.push({ level: 'critical', text: 'Runs whatever the download contains.', span });
  }
}

function doubtAbout(
  { invocation: { words }, filesUnknown, coveredByWrapper }: Part & { kind: 'command' },
  isLast: boolean,
): string | undefined {
  const program = programOf(words);
  if (coveredByWrapper) return undefined;
  if (program === 'ln' && !isLast) return 'it makes a link that the rest of the line may follow';
  const matters = ARGUMENTS_MATTER.test(program) || readerNamed(program) !== undefined;
  const splits = words.some((word) => word.unknown === 'many' && !word.below);
  return matters && (filesUnknown || splits) ? `only running it tells what ${program} is given` : undefined;
}

export async function analyseShell(action: ShellAction, workspace: WorkspaceFiles): Promise<Analysis> {
  const line = await readLine(action, workspace);
  const commands = await Promise.all(
    line.invocations.map((invocation) =>
      commandPart(invocation, workspace).catch((error) => {
        workspace.fault(error);
        return barePart(invocation);
      }),
    ),
  );
  markEffects(
    commands,
    line.redirections.some(({ use, coveredByWrapper }) => use === 'write' && coveredByWrapper),
  );
  const parts = [
    ...commands,
    ...(await Promise.all(line.redirections.map((redirection) => redirectionParts(redirection, workspace)))).flat(),
  ];
  markDownloadsRun(commands, parts);
  const unknownFile = line.redirections.find(({ target, coveredByWrapper }) => target.unknown && !coveredByWrapper);
  const doubts = commands.map((part, index) => doubtAbout(part, index === parts.length - 1));
  return {
    parts,
    unclear:
      line.unclear ??
      (unknownFile && `only running it tells which file ${unknownFile.target.text} is`) ??
      doubts.find(Boolean),
    unseen: line.unseen ?? (unknownFile && 'files'),
    cutShort: line.cutShort,
  };
}
