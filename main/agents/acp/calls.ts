import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import type { Action, FileChange, ToolCall, ToolPurpose } from '../../../shared/action.ts';
import { anchor } from '../../common/paths.ts';
import { changeOfDiff, fileChange } from '../file-change.ts';
import { argsOf, text } from '../schemas.ts';
import { inUnknownShell, shellOfArguments } from '../shell-command.ts';

const optionalText = text.optional().catch(undefined);
/** The names that known agents give their arguments. ACP itself fixes none. */
const rawInput = z
  .object({
    command: z
      .union([text, z.array(text)])
      .optional()
      .catch(undefined),
    cwd: optionalText,
    workdir: optionalText,
    dir_path: optionalText,
    description: optionalText,
    path: optionalText,
    filePath: optionalText,
    filepath: optionalText,
    file_path: optionalText,
    fileName: optionalText,
    files: z
      .array(z.object({ filePath: text }))
      .optional()
      .catch(undefined),
    diff: optionalText,
    parentDir: optionalText,
    pattern: optionalText,
    include: optionalText,
    url: optionalText,
  })
  .catch({});
type RawInput = z.infer<typeof rawInput>;

function changesOf(use: ToolCallUpdate, input: RawInput, paths: string[], folder: string): FileChange[] {
  const diffs = (use.content ?? []).flatMap((part) => (part.type === 'diff' ? [part] : []));
  const [only] = paths;
  // An agent's own diff shows the file; `oldText` can be a mere fragment of it.
  if (input.diff && only && paths.length === 1 && diffs.length <= 1) {
    const isNew = /^(new file|create file|--- (a\/)?\/?dev\/null|@@ -0,0 )/m.test(input.diff);
    return [changeOfDiff(only, isNew ? 'create' : 'modify', input.diff)];
  }
  const shown = diffs.map(({ path, oldText, newText }) =>
    fileChange(anchor(folder, path), oldText ?? undefined, newText),
  );
  const unshown = paths.filter((path) => !shown.some((file) => file.path === path));
  return [
    ...shown,
    ...unshown.map((path) =>
      changeOfDiff(
        path,
        use.kind === 'delete' ? 'delete' : 'modify',
        use.kind === 'delete' ? '' : '@@ The agent did not say what changes',
      ),
    ),
  ];
}

function actionOf(
  use: ToolCallUpdate,
  input: RawInput,
  folder: string,
  platform: NodeJS.Platform,
  purpose?: ToolPurpose,
): Action {
  const named = [
    input.fileName,
    input.path,
    input.filePath,
    // For a patch, OpenCode's `filepath` is all its files in one line.
    ...(use.kind === 'edit' && input.files ? input.files.map(({ filePath }) => filePath) : [input.filepath]),
    input.file_path,
    ...(use.locations ?? []).map(({ path }) => path),
  ];
  const paths = [...new Set(named.flatMap((path) => (path ? [anchor(folder, path, platform)] : [])))];
  const { kind } = use;
  if (kind === 'execute') {
    // OpenCode announces the session's folder as `cwd` before it knows the call's `workdir`.
    const cwd = anchor(folder, input.workdir ?? input.cwd ?? input.dir_path ?? folder, platform);
    if (Array.isArray(input.command)) return shellOfArguments(input.command, cwd);
    // A title can be the model's own wording, so it never stands in for the command.
    return {
      kind: 'shell',
      command: input.command ?? '',
      cwd,
      ...inUnknownShell(platform),
      notes: input.command ? undefined : [`The agent gave no command, only: ${use.title ?? 'nothing'}`],
    };
  }
  if (kind === 'edit' || kind === 'delete' || kind === 'move')
    return { kind: 'write', files: changesOf(use, input, paths, folder) };
  if (kind === 'read' && paths.length > 0 && input.pattern === undefined) return { kind: 'read', paths };
  if ((kind === 'search' || kind === 'read') && input.pattern !== undefined) {
    return {
      kind: 'read',
      paths: paths.length > 0 ? paths : [folder],
      search: { pattern: input.pattern, glob: input.include, namesOnly: use.name === 'glob' },
    };
  }
  // OpenCode first asks for access to a folder outside the repository. The call itself asks after that.
  // The title tells that request from an MCP call, whose arguments the model chooses.
  const asksForFolder = input.parentDir !== undefined && input.parentDir === use.title && isAbsolute(input.parentDir);
  if (kind === 'other' && asksForFolder && paths.length > 0) return { kind: 'read', paths };
  if (kind === 'fetch' && input.url) return { kind: 'url', url: input.url };
  return {
    kind: 'other',
    tool: use.name ?? use.title ?? 'Tool',
    args: argsOf(use.rawInput),
    purpose: kind === 'think' ? 'notes' : purpose,
  };
}

export function toCall(
  use: ToolCallUpdate,
  folder: string,
  purposeOf?: (tool: string) => ToolPurpose | undefined,
  platform = process.platform,
): ToolCall {
  const input = rawInput.parse(use.rawInput);
  return {
    id: use.toolCallId,
    tool: use.name ?? use.kind ?? 'other',
    action: actionOf(use, input, folder, platform, purposeOf?.(use.name ?? '')),
    description: input.description,
  };
}

/** What an update adds to what is known of a call. A request may be about one path of a larger call. */
export function merged(earlier: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate {
  const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  const sameKind = !update.kind || update.kind === earlier?.kind;
  const inputs = [earlier?.rawInput, update.rawInput].filter((input) => typeof input === 'object' && input !== null);
  const whole = { ...(sameKind ? earlier : {}), ...(Object.fromEntries(given) as ToolCallUpdate) };
  return sameKind && inputs.length === 2 ? { ...whole, rawInput: { ...inputs[0], ...inputs[1] } } : whole;
}

/** True for OpenCode's first word of a call, which has none of the model's arguments yet. */
export const lacksArguments = ({ kind, status, rawInput: input }: ToolCallUpdate): boolean =>
  kind !== 'edit' && status === 'pending' && z.strictObject({ cwd: text.optional() }).safeParse(input).success;

export const outputOf = ({ content, rawOutput }: ToolCallUpdate): string | undefined => {
  const parts = (content ?? []).flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? [part.content.text] : [],
  );
  const raw = z.object({ content: text, message: text, error: text }).partial().safeParse(rawOutput).data;
  return parts.join('\n') || (raw?.content ?? raw?.message ?? raw?.error);
};
