import { basename } from 'node:path';
import type { Action, ToolPurpose } from '../../../shared/action.ts';
import type { AcpAgentSettings } from '../../../shared/settings.ts';
import type { Environment } from '../../process/run-program.ts';
import { toolPurposes } from '../tool-purposes.ts';
import type { Guard } from './guard.ts';
import { OpenCodeGuard } from './opencode-guard.ts';
import { openCodeShell } from './opencode-shell.ts';

/** What Gatehouse knows of one ACP program. It applies to any entry that runs that program. */
export interface Preset {
  name: string;
  install?: string;
  signIn?: string;
  /** The arguments and variables that make it ask before each call. */
  args?(configured: string[]): string[];
  env?: Environment;
  guard?(folder: string): Promise<Guard>;
  /** Only for an agent that first announces each call under its tool's name. Others' titles can be the model's words. */
  purposeOf?: (tool: string) => ToolPurpose | undefined;
  neverSubmits?: Action['kind'][];
  limits?: string[];
  resumesAs?: string;
  /** The variables that make it run every command with this shell. Without them it cannot use the sandbox. */
  shellVariables?(shell: string, env: Environment): Environment;
}

const PRESETS: Record<string, Preset> = {
  gemini: {
    name: 'Gemini CLI',
    install: 'npm install -g @google/gemini-cli@latest',
    signIn: 'Run `gemini` in a terminal and sign in',
    args: (args) =>
      args.some((arg) => /^(--approval-mode|--yolo|-y$)/.test(arg)) ? args : [...args, '--approval-mode=default'],
  },
  opencode: {
    name: 'OpenCode',
    install: 'npm install -g opencode-ai@latest',
    signIn: 'Run `opencode auth login` in a terminal',
    env: { OPENCODE_PERMISSION: '{"*":"ask","task":"deny"}' },
    guard: (folder) => OpenCodeGuard.open(folder),
    purposeOf: toolPurposes({ notes: ['todowrite', 'todoread'], discovery: ['skill'] }),
    limits: [
      'Sub-agents are switched off, since OpenCode does not pass on their requests.',
      'A slash command with shell lines, @files or a sub-agent is sent as a message, for the model to carry out.',
      'A tool from a plugin or a tools folder asks only if it was written to.',
    ],
    neverSubmits: [],
    resumesAs: 'opencode',
    shellVariables: openCodeShell,
  },
  copilot: {
    name: 'Copilot (ACP)',
    signIn: 'Run `copilot login` in a terminal',
    limits: ['Approvals that you saved in Copilot still skip the gate. The built-in Copilot agent drops them.'],
  },
};

export const BUILT_IN: Record<string, AcpAgentSettings> = {
  gemini: { command: 'gemini', args: ['--acp'] },
  opencode: { command: 'opencode', args: ['acp'] },
};

export function presetFor(command: string): Preset | undefined {
  const program = basename(command).replace(/\.(cmd|exe)$/i, '');
  return Object.hasOwn(PRESETS, program) ? PRESETS[program] : undefined;
}
