import type { Action, FileChange, ToolCall } from '../../../shared/action.ts';
import { anchor } from '../../common/paths.ts';
import { changeOfDiff, fileChange } from '../file-change.ts';
import { argsOf } from '../schemas.ts';
import { shellOfArguments } from '../shell-command.ts';
import { toolPurposes } from '../tool-purposes.ts';
import * as wire from './wire.ts';

const NOT_A_TOOL =
  /^(userMessage|hookPrompt|agentMessage|plan|reasoning|functionCallOutput|subAgentActivity|contextCompaction|(entered|exited)ReviewMode)$/;

const purposeOf = toolPurposes({ subagent: ['collabAgentToolCall'], waiting: ['sleep'] });
/** Codex's own tools, which it reports as calls to the server that they ask for a list. */
const LISTS_RESOURCES = /^list_mcp_resource(s|_templates)$/;

function changesOf(item: unknown, folder: string): FileChange[] {
  return wire.patchItem.parse(item).changes.flatMap(({ path: given, kind, diff }) => {
    const path = anchor(folder, given);
    if (kind.type === 'add') return [fileChange(path, undefined, diff)];
    if (kind.type === 'delete') return [fileChange(path, diff, undefined)];
    if (!kind.move_path) return [changeOfDiff(path, 'modify', diff)];
    // A move writes both places, and the gate must judge both.
    return [
      changeOfDiff(path, 'delete', ''),
      changeOfDiff(anchor(folder, kind.move_path), 'create', diff.replace(/\n+Moved to: .*$/, '')),
    ];
  });
}

function knownAction(item: wire.AnyItem, folder: string): Action | undefined {
  switch (item.type) {
    case 'commandExecution':
    case 'command': {
      const { command, cwd } = wire.commandItem.parse(item);
      return shellOfArguments(command, cwd ?? folder);
    }
    case 'fileChange':
      return { kind: 'write', files: changesOf(item, folder) };
    case 'mcpToolCall': {
      const { server, tool, arguments: args } = wire.mcpItem.parse(item);
      if (LISTS_RESOURCES.test(tool)) return { kind: 'other', tool, args: argsOf(args), purpose: 'discovery' };
      return { kind: 'mcp', server, tool, args: argsOf(args) };
    }
    case 'imageView':
      return { kind: 'read', paths: [anchor(folder, wire.imageItem.parse(item).path)] };
    case 'webSearch':
      return { kind: 'url', url: `web-search:${String(item.query)}` };
    default:
      return undefined;
  }
}

/** The call that an item stands for, unless it is no tool's. One of an unknown shape is shown as it is. */
export function callOfItem(item: wire.AnyItem, folder: string): ToolCall | undefined {
  const { id, type: tool, ...details } = item;
  if (NOT_A_TOOL.test(tool)) return undefined;
  try {
    const action = knownAction(item, folder);
    if (action) return { id, tool, action };
  } catch {
    // Shown below.
  }
  const aboutSubagents = tool === 'collabAgentToolCall';
  const description = [item.query, item.prompt, item.tool].find((value) => typeof value === 'string');
  return {
    id,
    tool,
    description,
    action: { kind: 'other', tool, args: argsOf(details), purpose: purposeOf(tool), delegates: aboutSubagents },
  };
}

export const terminalInputCall = (id: string, input: unknown): ToolCall => ({
  id,
  tool: 'write_stdin',
  description: 'Types into a program that is running',
  action: { kind: 'other', tool: 'Terminal input', args: argsOf(input), purpose: 'terminal-input' },
});

/** The calls that have started and not ended. Requests and reviews only point at them. */
export class OpenCalls {
  readonly calls = new Map<string, ToolCall>();
  /** Sub-agents' names, by thread. */
  readonly subagents = new Map<string, string>();
  /** Commands whose next input has passed the gate. */
  readonly inputAllowed = new Set<string>();
  /** Commands whose input cannot reach them without passing the gate. */
  readonly inputGated = new Set<string>();
  /** Commands that have passed the gate and have not started. */
  readonly commandsAllowed = new Set<string>();
  /** The paths of each patch that has passed the gate and has not ended. */
  readonly patchesAllowed = new Map<string, string[]>();
  mainThread = '';

  subagentOf(threadId: string | null | undefined): string | undefined {
    return threadId && threadId !== this.mainThread ? (this.subagents.get(threadId) ?? 'Sub-agent') : undefined;
  }
}
