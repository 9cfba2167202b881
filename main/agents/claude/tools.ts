import { dirname, join, normalize } from 'node:path';
import { z } from 'zod';
import type { Action, ToolCall } from '../../../shared/action.ts';
import { anchor, expandHome } from '../../common/paths.ts';
import { fileChange, presentText } from '../file-change.ts';
import { argsOf, text } from '../schemas.ts';
import { toolPurposes } from '../tool-purposes.ts';
import type { ToolInput } from './wire.ts';

export interface ToolUse {
  id: string;
  name: string;
  input: ToolInput;
  server?: string;
  subagent?: string;
}

export interface Places {
  cwd: string;
  home: string;
  /** Claude Code's own folder, usually ~/.claude. */
  config: string;
  /** True when Gatehouse's sandbox has taken the place of Claude Code's own. */
  sandboxed?: boolean;
}

const purposeOf = toolPurposes({
  notes: ['TodoWrite', 'TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate', 'ReportFindings'],
  planning: ['EnterPlanMode'],
  discovery: ['ToolSearch', 'ListAgents', 'CronList', 'ListMcpResourcesTool', 'DeferredToolPlaceholder'],
  'background-task': ['TaskOutput', 'TaskStop', 'BashOutput', 'KillShell', 'CronDelete'],
  subagent: ['Agent', 'Task'],
});

const shell = z.object({
  command: text,
  run_in_background: z.boolean().optional(),
  dangerouslyDisableSandbox: z.boolean().optional(),
});
const file = z.object({ file_path: text });
const write = file.extend({ content: text });
const edit = file.extend({ old_string: text, new_string: text, replace_all: z.boolean().optional() });
const notebookEdit = z.object({
  notebook_path: text,
  new_source: text.default(''),
  cell_id: text.optional(),
  edit_mode: text.default('replace'),
});
const search = z.object({ pattern: text, path: text.optional(), glob: text.optional() });

const pathOf = (path: string, places: Places): string => anchor(places.cwd, expandHome(path.trim(), places.home));

function shellAction({ name, input }: ToolUse, { cwd, sandboxed }: Places): Action {
  const { command, run_in_background, dangerouslyDisableSandbox } = shell.parse(input);
  const notes = [
    ...(run_in_background || name === 'Monitor' ? ['Keeps running in the background'] : []),
    ...(dangerouslyDisableSandbox && !sandboxed ? ["Runs outside Claude Code's sandbox"] : []),
  ];
  return {
    kind: 'shell',
    command,
    cwd,
    dialect: name === 'PowerShell' ? 'powershell' : undefined,
    notes: notes.length ? notes : undefined,
    leaveSandbox: dangerouslyDisableSandbox ? '' : undefined,
  };
}

function editAction(input: ToolInput, places: Places, present: string | undefined): Action {
  const { file_path, old_string, new_string, replace_all } = edit.parse(input);
  const before = present?.includes(old_string) ? present : present?.replaceAll('\r\n', '\n');
  const path = pathOf(file_path, places);
  // Claude Code matches more loosely than this. Without an exact match, the diff is of the two strings alone.
  if (!old_string || !before?.includes(old_string))
    return { kind: 'write', files: [fileChange(path, old_string || before, new_string)] };
  const after = replace_all
    ? before.replaceAll(old_string, () => new_string)
    : before.replace(old_string, () => new_string);
  return { kind: 'write', files: [fileChange(path, before, after)] };
}

function knownAction(use: ToolUse, places: Places, present: string | undefined): Action | undefined {
  const { name, input } = use;
  switch (name) {
    case 'Bash':
    case 'PowerShell':
    case 'Monitor':
      return shellAction(use, places);
    case 'Read':
      return { kind: 'read', paths: [pathOf(file.parse(input).file_path, places)] };
    case 'Glob':
    case 'Grep': {
      const { pattern, path = '.', glob } = search.parse(input);
      return { kind: 'read', paths: [pathOf(path, places)], search: { pattern, glob, namesOnly: name === 'Glob' } };
    }
    case 'Write': {
      const { file_path, content } = write.parse(input);
      return { kind: 'write', files: [fileChange(pathOf(file_path, places), present, content)] };
    }
    case 'Edit':
      return editAction(input, places, present);
    case 'NotebookEdit': {
      const { notebook_path, new_source, cell_id, edit_mode } = notebookEdit.parse(input);
      const { path, diff } = fileChange(pathOf(notebook_path, places), '', new_source);
      const where = `${edit_mode} cell ${cell_id ?? 'at the start'}`.replace(/\s+/g, ' ');
      return { kind: 'write', files: [{ path, change: 'modify', diff: diff.replace(/@@$/m, () => `@@ ${where}`) }] };
    }
    case 'WebFetch':
      return { kind: 'url', url: z.object({ url: text }).parse(input).url };
    default:
      return undefined;
  }
}

/** Plan mode has the model write its plan to a file of Claude Code's own, which the person then reads. */
function isPlanFile(action: Action, places: Places): boolean {
  const isPlan = (path: string): boolean =>
    path.endsWith('.md') && normalize(path) === path && dirname(path) === join(places.config, 'plans');
  return action.kind === 'write' && action.files.every(({ path }) => isPlan(path));
}

function toAction(use: ToolUse, places: Places, present: string | undefined): Action {
  const { name, input } = use;
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (server && tool) return { kind: 'mcp', server: use.server ?? server, tool, args: argsOf(input) };
  try {
    const action = knownAction(use, places, present);
    if (action)
      return isPlanFile(action, places)
        ? { kind: 'other', tool: 'Write plan', args: argsOf(input), purpose: 'planning' }
        : action;
  } catch {
    // Arguments of a shape that Gatehouse does not know are shown as they are.
  }
  const delegates = purposeOf(name) === 'subagent';
  const independent = input.isolation !== undefined || input.mode !== undefined;
  return {
    kind: 'other',
    tool: name,
    args: argsOf(input),
    purpose: delegates && independent ? 'independent-subagent' : purposeOf(name),
    delegates,
  };
}

/** The call as its arguments alone describe it. `present` is the text of the file that it would change. */
export function toCall(use: ToolUse, places: Places, present?: string): ToolCall {
  const description = typeof use.input.description === 'string' ? use.input.description : undefined;
  const call = {
    id: use.id,
    tool: use.name,
    action: toAction(use, places, present),
    description,
    subagent: use.subagent,
  };
  return use.name === 'EnterWorktree' ? { ...call, makes: join(places.cwd, '.claude', 'worktrees') } : call;
}

/** The call with its diff against the file as it is now. */
export async function toExactCall(use: ToolUse, places: Places): Promise<ToolCall> {
  const path = use.name === 'Write' || use.name === 'Edit' ? file.safeParse(use.input).data?.file_path : undefined;
  return toCall(use, places, path === undefined ? undefined : await presentText(pathOf(path, places)));
}
