import type { Action } from '../../../shared/action.ts';

export type ToolInput = Record<string, unknown>;

/** A tool's arguments by name. Empty if they are not a JSON object. */
export function inputOf(args: string): ToolInput {
  try {
    const input: unknown = JSON.parse(args);
    return typeof input === 'object' && input !== null ? { ...input } : {};
  } catch {
    return {};
  }
}

/** The parameters of Claude Code's shell tool that a rule can name. */
export const shellInputOf = ({ notes = [], leaveSandbox }: Action & { kind: 'shell' }): ToolInput => ({
  run_in_background: notes.some((note) => note.includes('background')) || undefined,
  dangerouslyDisableSandbox: leaveSandbox !== undefined || notes.some((note) => note.includes('outside')) || undefined,
});
