import type { ForkPoint } from './conversation.ts';
import type { Mode } from './session.ts';
import type { StartupEntry } from './trust.ts';

export type { StartupEntry };

export type LaunchTarget =
  | {
      kind: 'new';
      repoPath: string;
      /** One of the repository's worktrees, to work in instead. */
      worktree?: string;
      /** The folder to work in, from the top of the checkout. */
      subfolder?: string;
      agentId?: string;
      model?: string;
      effort?: string;
      /** True to hold the agent to reading until its plan is accepted. */
      planning?: boolean;
      mode?: Mode;
      /** Without it, `sandbox.enabled` decides. */
      sandbox?: boolean;
      prompt?: string;
      /** The session that this one takes over from. The prompt is then its brief. */
      continues?: string;
      /** The conversation that this one goes on from, with the same agent. That session is left as it is. */
      forks?: ForkPoint;
    }
  | { kind: 'resume'; sessionId: string };

export interface LaunchRequest {
  target: LaunchTarget;
  /** The running sessions that the person agreed to share the folder with. */
  alongside?: string[];
  /** The fingerprint of the start-up entries that the person agreed to trust. */
  trust?: string;
}

export type LaunchOutcome =
  | { kind: 'started'; sessionId: string }
  | { kind: 'busy'; folder: string; sessionIds: string[] }
  | {
      kind: 'untrusted';
      folder: string;
      agentName: string;
      fingerprint: string;
      /** What the agent runs as it starts. */
      entries: StartupEntry[];
      /** What git runs on the files. */
      filters: StartupEntry[];
      changed: boolean;
      /** Set for someone else's pull request. */
      author?: string;
    };
