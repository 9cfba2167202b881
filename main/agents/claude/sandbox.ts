// Claude Code's way into the sandbox, and out of it. The shim is its shell, which hooks and MCP servers do not use.
import type { Environment } from '../../process/run-program.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import type { ToolInput } from './wire.ts';

/**
 * The scripts with which Claude Code reads the user's shell set-up, which the sandbox hides. A model's command matches
 * neither, because Claude Code quotes it and puts text of its own before and after it.
 */
const OWN_SCRIPTS = [
  // Saves aliases and functions in Claude Code's own folder, where commands can read them but not change them.
  /^\s*(\\builtin echo '[\w -]+'\s+)?SNAPSHOT_FILE=/,
  // Lists the variables.
  /^(\{ 'eval' ('[^']*'|"'")+ 2>\/dev\/null \|\| :; \} && )?env$/,
];

/** Lets Claude Code's own scripts out, and returns the variables and settings that lead everything else in. */
export function enterSandbox(sandbox: SandboxEntrance): { env: Environment; settings: object } {
  for (const pattern of OWN_SCRIPTS) sandbox.exempt(pattern);
  return {
    // Each command writes its last working folder to the temporary folder, which is how `cd` lasts.
    env: { CLAUDE_CODE_SHELL: sandbox.shell, CLAUDE_CODE_TMPDIR: sandbox.scratch },
    // The shim could not reach the broker from inside Claude Code's own sandbox.
    settings: { sandbox: { enabled: false } },
  };
}

/**
 * The input of a command that may leave. It exits before Claude Code's own last step, which would write to the scratch
 * folder from outside, through any link that a contained command has left there. So its `cd` does not last.
 */
export function withTicket(input: ToolInput, command: string, ticket: string): ToolInput {
  // Without a description, the model would be shown the new text when a background command ends.
  return { ...input, command: `${command}\n\nexit # ${ticket}`, description: input.description || command };
}
