/** What an adapter is handed to make its agent's commands start in the sandbox. */
export interface SandboxEntrance {
  /**
   * The shim, under the name of the user's shell. It takes that shell's arguments, with the command last, or else
   * `--call ID PROGRAM ARGUMENTS…`, where ID is the tool call's.
   */
  shell: string;
  /** The same, for an agent that always uses bash. */
  bash: string;
  /** A folder that the agent and its commands can both write. */
  scratch: string;
  /** Lets a script of the agent's own run outside. The pattern must match no text that a model can choose. */
  exempt(pattern: RegExp): void;
}
