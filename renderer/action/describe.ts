import { Blocks, Bot, FilePen, FileText, Globe, type LucideIcon, Search, SquareTerminal, Wrench } from 'lucide-react';
import type { ToolCall } from '../../shared/action.ts';
import { isLoopback } from '../../shared/rules.ts';
import { hostAndPort, LEAVE_COMMENT } from '../../shared/sandbox.ts';
import { firstLine, plural } from '../../shared/text.ts';
import { fromFolder } from '../ui/format.ts';

export interface Description {
  icon: LucideIcon;
  /** One word, for a row. */
  verb: string;
  subject: string;
  /** Completes "The agent wants to…". */
  intent: string;
}

const VERBS = { create: 'Create', modify: 'Edit', delete: 'Delete' };
const SUBJECT_LENGTH = 200;

/** The first line that runs, without a comment that asks to leave the sandbox. */
export function commandInShort(command: string, length = SUBJECT_LENGTH): string {
  const whole = command.trim();
  const lines = whole.startsWith(LEAVE_COMMENT) ? whole.slice(whole.indexOf('\n') + 1).trim() : whole;
  return firstLine(lines, length) + (lines.includes('\n') ? ' …' : '');
}

function destinationOf(destination: { host: string; port: number }): string {
  if (isLoopback(destination.host)) return `a service on this computer (${hostAndPort(destination)})`;
  return destination.port === 80 || destination.port === 443 ? destination.host : hostAndPort(destination);
}

export function describeCall({ action, description }: ToolCall, folder: string): Description {
  const list = (paths: string[]): string =>
    firstLine(paths.map((path) => fromFolder(path, folder)).join(', '), SUBJECT_LENGTH);
  switch (action.kind) {
    case 'shell':
      return { icon: SquareTerminal, verb: 'Run', subject: commandInShort(action.command), intent: 'run a command' };
    case 'write': {
      const only = action.files.length === 1 ? action.files[0] : undefined;
      const verb = VERBS[only?.change ?? 'modify'];
      const intent = only ? `${verb.toLowerCase()} a file` : `change ${plural(action.files.length, 'file')}`;
      return { icon: FilePen, verb, subject: list(action.files.map((file) => file.path)), intent };
    }
    case 'read':
      return action.search
        ? {
            icon: Search,
            verb: 'Search',
            subject: firstLine(action.search.pattern, SUBJECT_LENGTH),
            intent: 'search files',
          }
        : { icon: FileText, verb: 'Read', subject: list(action.paths), intent: 'read a file' };
    case 'url':
      return {
        icon: Globe,
        verb: 'Fetch',
        subject: firstLine(action.url, SUBJECT_LENGTH),
        intent: 'fetch a web address',
      };
    case 'network':
      return {
        icon: Globe,
        verb: 'Connect',
        subject: hostAndPort(action),
        intent: `connect to ${destinationOf(action)}`,
      };
    case 'mcp':
      return { icon: Blocks, verb: 'MCP', subject: `${action.server} · ${action.tool}`, intent: 'use an MCP tool' };
    case 'other':
      return {
        icon: action.delegates ? Bot : Wrench,
        verb: action.delegates ? 'Sub-agent' : action.tool,
        subject: firstLine(description ?? '', SUBJECT_LENGTH),
        intent: 'use a tool',
      };
  }
}
