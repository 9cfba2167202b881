import { basename, dirname, join, resolve } from 'node:path';
import type { Action, RiskReason } from '../../../shared/action.ts';
import { isWithin, kindOfPath, realTarget } from '../../common/paths.ts';
import { deletionRisks } from './deletions.ts';
import { changesElsewhere } from './elsewhere/commands.ts';
import { assessFile, CHANGES_ELSEWHERE, type FileAssessment } from './file-risks.ts';
import type { Analysis, CommandPart, FileAccess, Part } from './parts.ts';
import { ARGUMENTS_MATTER, type FileUse, fileUses } from './shell/file-use.ts';
import { isHarmless } from './shell/harmless.ts';
import { commandHazards, DOWNLOADER } from './shell/hazards.ts';
import type { Invocation, Redirection } from './shell/line.ts';
import { programOf } from './shell/options.ts';
import { parseShell } from './shell/parse.ts';
import { readerNamed } from './shell/readers.ts';
import type { Word } from './shell/words.ts';
import { expanded, targetsOf } from './word-targets.ts';
import type { WorkspaceFiles } from './workspace-files.ts';

const POWERSHELL_HAZARD =
  /Remove-Item\b.{0,2000}-Recurse|\b(iex|Invoke-Expression)\b|-Verb\s+RunAs|\bgit\s+(push\b.{0,2000}(--force|\s-f\b)|reset\s+--hard)/i;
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
    .flatMap((name) => cwds.map((cwd) => resolve(cwd, name)))
    .map((path): FileAccess => ({ use: supplied, target: { path, real: path }, reached: true }));
  return results.map(({ files, reasons }, index) => ({
    files: index === 0 ? files.concat(unvisited) : files,
    reasons: [...reasons, ...blindWrite(use.use, word, workspace)].map((reason) => ({ ...reason, span })),
  }));
}

/** git obeys the configuration of a repository that is committed inside this one, and that can run programs. */
async function inNestedRepository(folders: string[], workspace: WorkspaceFiles): Promise<boolean> {
  for (const start of folders) {
    for (
      let folder = start;
      folder !== workspace.folder && isWithin(workspace.folder, folder);
      folder = dirname(folder)
    ) {
      if ((await kindOfPath(join(folder, 'HEAD'))) === 'file') return true;
    }
  }
  return false;
}

/** A name that `find` or `xargs` supplies could be taken for a flag, split at a space, or be a link to elsewhere. */
async function suppliedFilesArePlain(
  words: Word[],
  uses: FileUse[],
  files: FileAccess[],
  workspace: WorkspaceFiles,
): Promise<boolean> {
  const supplied = words.filter((word) => word.below);
  const reached = supplied.length > 0 ? files.filter((file) => file.reached).map(({ target }) => target.path) : [];
  if (!supplied.every((word) => uses.some((use) => use.word === word)) || reached.length > MOST_SUPPLIED) return false;
  const plain = await Promise.all(
    reached.map(
      async (path) => !/^.-|[\s'"\\]/.test(path.slice(workspace.folder.length)) && (await realTarget(path)) === path,
    ),
  );
  return plain.every(Boolean);
}

async function commandPart(invocation: Invocation, workspace: WorkspaceFiles): Promise<CommandPart> {
  const { cwds, span, coveredByWrapper, input, piped } = invocation;
  const words = await expanded(invocation.words, cwds, workspace);
  const uses = words.length > 0 ? fileUses(words, input, piped || input !== undefined) : [];
  const assessments = (await Promise.all(uses.map((use) => assessUse(use, cwds, workspace)))).flat();
  const files = assessments.flatMap((each) => each.files);
  const deletions = await deletionRisks(invocation, { words, uses, files }, workspace);
  const own = [...commandHazards(invocation, words), ...deletions].map((reason) => ({ ...reason, span }));
  let harmless = isHarmless(invocation, words) && (await suppliedFilesArePlain(words, uses, files, workspace));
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
  { use, target: word, cwds, span, coveredByWrapper }: Redirection,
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
    const own = !harmless && changesElsewhere(invocation, innerOnlyReads, inner.length > 0);
    if (own) part.reasons.push({ ...CHANGES_ELSEWHERE, span });
    part.elsewhere = own || inner.some((each) => each.elsewhere && each.coveredByWrapper);
  }
}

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
  ].map((path) => basename(path));
  for (const {
    invocation: { words, span },
    reasons,
  } of commands) {
    const script = /^((ba|z|da)?sh|source|\.)$/.test(programOf(words))
      ? words[1]
      : words[0]?.text.includes('/')
        ? words[0]
        : undefined;
    if (script && names.includes(basename(script.text)))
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

export async function analyseShell(
  { command, cwd, dialect }: Action & { kind: 'shell' },
  workspace: WorkspaceFiles,
): Promise<Analysis> {
  const line = parseShell(command, cwd, workspace.home, workspace.viewOf(command));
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
  if (dialect === 'powershell') {
    const reasons: RiskReason[] = POWERSHELL_HAZARD.test(command)
      ? [{ level: 'high', text: 'Deletes, overwrites or runs something that cannot be checked.' }]
      : [];
    return {
      parts: [...parts, { kind: 'tool', name: 'PowerShell', harmless: false, files: [], reasons }],
      unclear: 'it is PowerShell',
      unseen: 'commands',
      cutShort: line.cutShort,
    };
  }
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
