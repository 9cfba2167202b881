import { z } from 'zod';
import type { Action, ToolCall } from '../../../shared/action.ts';
import { anchor } from '../../common/paths.ts';
import { changeOfDiff, fileChange, presentText } from '../file-change.ts';
import { argsOf, maybeText, text } from '../schemas.ts';
import { toolPurposes } from '../tool-purposes.ts';

/** Tools that always ask in their own words. Every other one is made to ask by a hook. */
export const ASKS_BY_ITSELF =
  /^(bash|powershell|view|create|edit|str_replace_editor|apply_patch|grep|rg|glob|web_fetch|ask_user)$/;
const purposeOf = toolPurposes({
  notes: ['task_complete', 'report_intent', 'update_todo', 'sql'],
  discovery: ['skill', 'list_agents'],
  'background-task': ['read_bash', 'list_bash', 'stop_bash', 'read_powershell', 'list_powershell', 'stop_powershell'],
  'terminal-input': ['write_bash', 'write_powershell'],
  subagent: ['task', 'read_agent', 'write_agent'],
});

const toolArgs = z
  .object({
    command: text,
    description: text,
    path: text,
    paths: z.union([text, z.array(text)]),
    pattern: text,
    glob: text,
    url: text,
    detach: z.boolean(),
    mode: text,
  })
  .partial()
  .catch({});

export interface ToolUse {
  toolCallId: string;
  toolName: string;
  arguments?: unknown;
  mcpServerName?: string;
  mcpToolName?: string;
}

function announcedAction(
  { toolName: tool, arguments: input, mcpServerName: server, mcpToolName }: ToolUse,
  cwd: string,
): Action {
  const { command, path, paths, pattern, glob, url, detach, mode } = toolArgs.parse(input);
  if (server) return { kind: 'mcp', server, tool: mcpToolName ?? tool, args: argsOf(input) };
  if ((tool === 'bash' || tool === 'powershell') && command !== undefined) {
    const notes = detach || mode === 'async' ? ['Keeps running in the background'] : undefined;
    return { kind: 'shell', command, cwd, dialect: tool === 'powershell' ? tool : undefined, notes };
  }
  if (tool === 'view' && path) return { kind: 'read', paths: [anchor(cwd, path)] };
  if (/^(grep|rg|glob)$/.test(tool) && pattern !== undefined) {
    const search = { pattern, glob, namesOnly: tool === 'glob' };
    return { kind: 'read', paths: [paths ?? path ?? cwd].flat().map((each) => anchor(cwd, each)), search };
  }
  if ((tool === 'create' || tool === 'edit') && path)
    return { kind: 'write', files: [changeOfDiff(anchor(cwd, path), tool === 'create' ? tool : 'modify', '')] };
  if (tool === 'web_fetch' && url) return { kind: 'url', url };
  return { kind: 'other', tool, args: argsOf(input), purpose: purposeOf(tool), delegates: tool === 'task' };
}

/** The call as its arguments describe it, before it has asked. */
export const announcedCall = (use: ToolUse, folder: string): ToolCall => ({
  id: use.toolCallId,
  tool: use.toolName,
  action: announcedAction(use, folder),
  description: toolArgs.parse(use.arguments).description,
});

const fileState = z.object({ path: text, content: text }).optional();
const request = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('shell'),
    fullCommandText: text,
    shellType: maybeText,
    resolvedWorkingDirectory: maybeText,
    requestSandboxBypass: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('write'),
    fileName: text,
    diff: text,
    fileEdits: z
      .array(z.object({ before: fileState, after: fileState }))
      .min(1)
      .optional()
      .catch(undefined),
  }),
  z.object({ kind: z.literal('read'), path: text }),
  z.object({ kind: z.literal('url'), url: text }),
  z.object({ kind: z.literal('mcp'), serverName: text, toolName: text, args: z.unknown().optional() }),
  z.object({ kind: z.literal('hook'), toolName: text, toolArgs: z.unknown().optional() }),
]);

/** What a permission request is about. One of an unknown kind or shape is shown as it is. */
export async function requestedAction(
  raw: { kind: string },
  announced: Action | undefined,
  folder: string,
): Promise<Action> {
  const asked = request.safeParse(raw).data;
  switch (asked?.kind) {
    case 'shell': {
      const notes = [
        ...((announced?.kind === 'shell' && announced.notes) || []),
        ...(asked.requestSandboxBypass ? ["Runs outside Copilot's sandbox"] : []),
      ];
      const dialect =
        asked.shellType === 'powershell'
          ? asked.shellType
          : announced?.kind === 'shell'
            ? announced.dialect
            : undefined;
      return {
        kind: 'shell',
        command: asked.fullCommandText,
        cwd: asked.resolvedWorkingDirectory ?? folder,
        dialect,
        notes: notes.length > 0 ? notes : undefined,
      };
    }
    case 'write': {
      const path = anchor(folder, asked.fileName);
      const files = asked.fileEdits?.flatMap(({ before, after }) => {
        const [from, to] = [before, after].map((state) => state && anchor(folder, state.path));
        const changed = fileChange(to ?? from ?? path, before?.content, after?.content);
        return from && to && from !== to ? [changeOfDiff(from, 'delete', ''), changed] : [changed];
      });
      return {
        kind: 'write',
        files: files ?? [changeOfDiff(path, (await presentText(path)) === undefined ? 'create' : 'modify', asked.diff)],
      };
    }
    case 'read':
      return {
        kind: 'read',
        paths: [anchor(folder, asked.path)],
        search: announced?.kind === 'read' ? announced.search : undefined,
      };
    case 'url':
      return { kind: 'url', url: asked.url };
    case 'mcp':
      return {
        kind: 'mcp',
        server: asked.serverName,
        tool: asked.toolName.replace(`${asked.serverName}-`, ''),
        args: argsOf(asked.args),
      };
    case 'hook':
      return (
        announced ?? announcedAction({ toolCallId: '', toolName: asked.toolName, arguments: asked.toolArgs }, folder)
      );
    default:
      return { kind: 'other', tool: raw.kind, args: argsOf({ ...raw, toolCallId: undefined }) };
  }
}
