import { basename } from 'node:path';
import type { ShimRequest } from './broker.ts';

const SHELL = /^(ba|z|da|k)?sh$/;

export interface ShellCall {
  callId?: string;
  /** What the agent would have run without the shim. */
  argv: string[];
  /** The command in it. */
  text: string;
}

/**
 * The shim is run like the shell whose name it has, with the command last. An agent that starts whole argument lists runs
 * it as `shim --call ID PROGRAM ARGUMENTS…` instead.
 */
export function shellCallOf({ name, args }: ShimRequest, shells: Record<string, string>): ShellCall {
  const text = args.at(-1) ?? '';
  if (args[0] === '--call') return { callId: args[1], argv: args.slice(2), text };
  return { argv: [shells[name] ?? name, ...args], text };
}

/** The user's profile is hidden, so a login shell would only undo their PATH with the system's. */
export function withoutLogin([program = '', ...args]: string[]): string[] {
  if (!SHELL.test(basename(program))) return [program, ...args];
  const options = args.slice(0, -1).filter((arg) => arg !== '-l' && arg !== '--login');
  return [program, ...options.map((arg) => (arg === '-lc' ? '-c' : arg)), ...args.slice(-1)];
}
