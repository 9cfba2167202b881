import { hostAndPort } from './sandbox.ts';

export interface FileChange {
  path: string;
  change: 'create' | 'modify' | 'delete';
  /** Unified hunks, from the first `@@` on. */
  diff: string;
}

export interface Search {
  pattern: string;
  glob?: string;
  /** True when only file names are read. */
  namesOnly: boolean;
}

/** What a tool is for, as its adapter knows it. The gate decides what follows from that. */
export type ToolPurpose =
  /** To-do lists, reports and the model's own scratch notes. */
  | 'notes'
  | 'planning'
  /** Lists or loads the agent's own tools, skills and schedules. */
  | 'discovery'
  | 'waiting'
  /** Reads or stops work that an earlier call started. */
  | 'background-task'
  /** Types into a command that an earlier call started. */
  | 'terminal-input'
  | 'subagent'
  /** Starts a sub-agent in another folder, or under another permission mode. */
  | 'independent-subagent';

/** What a tool call would do, in the same words for every agent. Paths are absolute; `args` is indented JSON. */
export type Action =
  | {
      kind: 'shell';
      command: string;
      cwd: string;
      dialect?: 'powershell';
      /** True when the agent may run it in PowerShell, in bash or in cmd. */
      shellUnknown?: boolean;
      notes?: string[];
      /** Set when the model asked with its CLI's own flag to leave the sandbox. It holds its reason, which can be empty. */
      leaveSandbox?: string;
    }
  | { kind: 'write'; files: FileChange[] }
  | { kind: 'read'; paths: string[]; search?: Search }
  | { kind: 'url'; url: string }
  /** A connection from inside the sandbox. `command` is the line that makes it, if that is known. */
  | { kind: 'network'; host: string; port: number; command?: string }
  | { kind: 'mcp'; server: string; tool: string; args: string }
  | {
      kind: 'other';
      tool: string;
      args: string;
      purpose?: ToolPurpose;
      /** True when it starts or talks to a sub-agent. */
      delegates?: boolean;
      /** In the audit log only: whether the gate took the tool for one that changes nothing outside the conversation. */
      bookkeeping?: boolean;
    };

export type ShellAction = Action & { kind: 'shell' };

export interface ToolCall {
  /** The agent's id for the call. One call can ask more than once. */
  id: string;
  /** The agent's name for the tool. */
  tool: string;
  action: Action;
  /** The model's own account of the call. Never a substitute for the action. */
  description?: string;
  /** The name of the sub-agent that made the call. */
  subagent?: string;
  /** A folder of the agent's own that the call may create. */
  makes?: string;
}

export const RISK_LEVELS = ['low', 'medium', 'high', 'critical'] as const;
export type RiskLevel = (typeof RISK_LEVELS)[number];

export interface Span {
  start: number;
  end: number;
}

export interface RiskReason {
  level: RiskLevel;
  text: string;
  /** The part of a shell command that the reason is about. */
  span?: Span;
}

export interface Risk {
  level: RiskLevel;
  reasons: RiskReason[];
}

export const isHazard = (level: RiskLevel): boolean => level === 'high' || level === 'critical';

/** All of an action as plain text. Without `withDiffs`, a write is its paths alone. */
export function actionInWords(action: Action, withDiffs = false): string {
  switch (action.kind) {
    case 'shell':
      return action.command;
    case 'write':
      return action.files
        .map(({ change, path, diff }) => `${change} ${path}${withDiffs ? `\n${diff}` : ''}`)
        .join('\n');
    case 'read':
      return `${action.search ? `search for ${action.search.pattern} in` : 'read'} ${action.paths.join(', ')}`;
    case 'url':
      return action.url;
    case 'network':
      return `connect to ${hostAndPort(action)}`;
    case 'mcp':
      return `${action.server} ${action.tool} ${action.args}`;
    case 'other':
      return `${action.tool} ${action.args}`;
  }
}
