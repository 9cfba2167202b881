import type { Billing } from './agent.ts';
import type { QueuedMessage, Stretch } from './conversation.ts';
import type { Problem } from './problem.ts';
import type { BackgroundTask, Todo } from './progress.ts';
import type { PublishedPort } from './sandbox.ts';
import type { PullSummary, Work } from './ship.ts';
import type { SetUp } from './task.ts';

export const GATE_MODES = ['ask', 'guarded', 'unattended'] as const;
/** In `reviewer` mode the agent's own reviewer decides, and the gate only records. */
export const MODES = [...GATE_MODES, 'reviewer'] as const;
export type Mode = (typeof MODES)[number];

export type SessionState =
  'starting' | 'working' | 'waiting' | 'idle' | 'stalled' | 'restarting' | 'stopping' | 'stopped' | 'failed';

export const isLive = (state: SessionState): boolean => state !== 'stopped' && state !== 'failed';

export const isBusy = (state: SessionState): boolean =>
  state === 'working' || state === 'waiting' || state === 'stalled';

/** Something that the person has not seen yet. */
export interface Attention {
  kind: 'finished' | 'failed' | 'stalled' | 'limit' | 'denied';
  since: number;
  /** For `denied`: what an unattended turn was refused, in a few words each. */
  denials?: string[];
}

export interface Usage {
  /** Includes tokens read from and written to the cache. */
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

/** Stands in the place of an agent's id, for what reviews have used. */
export const GUARDIAN = 'Guardian reviews';

export interface UsageRow extends Usage {
  /** As `2026-01-31`, in local time. */
  day: string;
  repoPath: string;
  agentId: string;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd + b.costUsd,
  };
}

export interface Session {
  id: string;
  repoPath: string;
  /** Where the agent works: the repository itself, a worktree of it, or a sub-folder of either. */
  folder: string;
  agentId: string;
  /** The model that was asked for. Absent for the agent's default. */
  model?: string;
  /** The model that the agent says it uses. */
  activeModel?: string;
  /** The reasoning effort that was asked for. Absent for the agent's default. */
  effort?: string;
  mode: Mode;
  /** True when its commands run in the sandbox. */
  sandbox?: boolean;
  /** What `sandbox` becomes once the agent is idle. It is set only while it differs. */
  sandboxNext?: boolean;
  /** The servers that run in its sandbox. */
  ports?: PublishedPort[];
  setUp?: SetUp;
  title?: string;
  state: SessionState;
  createdAt: number;
  /** When the person or the agent last did something in it. Starting, stopping and looking at it do not count. */
  updatedAt: number;
  usage: Usage;
  turns?: number;
  /** Set while the session runs because a hub started it. */
  hubRunId?: string;
  billing?: Billing;
  /** What the guardian's reviews have used. */
  guardian?: { reviews: number; tokens: number; costUsd: number };
  /** How much of the model's context is in use, in tokens. */
  context?: { used: number; size: number };
  /** Why the session failed, or is restarting. */
  problem?: Problem;
  restartAt?: number;
  /** Set while a turn or one of its tools has been silent for too long. */
  quiet?: { since: number; activity: string };
  /** Set from reaching a usage limit until the next prompt. */
  limit?: { resetsAt?: number; continues?: boolean };
  /** Set when the app ended while the session was running. */
  cutOff?: 'mid-turn' | 'idle';
  /** What the agent is busy with when the transcript cannot show it, such as a retry. */
  activity?: string;
  /** True while the gate holds the agent to reading. The person or the agent begins that, and only the person ends it. */
  planning?: boolean;
  queue?: QueuedMessage[];
  /** True from an interrupted or failed turn, or a rewind, until a turn is completed. */
  queuePaused?: boolean;
  /** What the transcript still shows, and the agent has been made to forget. */
  rewound?: Stretch[];
  /** What the agent's own copy of the conversation lacks. It gets that as text, ahead of the next message. */
  recap?: Stretch;
  /** The turn that is under way: its latest step in words, and when it began. */
  doing?: string;
  turnStartedAt?: number;
  attention?: Attention;
  /** The end of the agent's latest reply. */
  lastSaid?: string;
  todos?: Todo[];
  background?: BackgroundTask[];
  work?: Work;
  pull?: PullSummary;
  archived?: boolean;
  /** The CLI's ids for the conversations that this session has had. A rewind or a clear begins another. */
  conversationIds?: string[];
  /** True until all of an imported transcript is stored. Such a session is not shown, and a start removes it. */
  importing?: boolean;
  /** Set while a terminal may have it. What has happened there after this time is imported as it resumes. */
  inTerminalSince?: number;
  /** A note from Gatehouse, such as word of an undo, that the agent gets ahead of the next message. */
  pendingNote?: string;
}

/** The sessions whose folder still shows their own work: those that run, and the last to be active in each folder. */
export function currentSessions(sessions: Iterable<Session>): Set<string> {
  const latest = new Map<string, Session>();
  const live: string[] = [];
  for (const session of sessions) {
    if (isLive(session.state)) live.push(session.id);
    if (session.updatedAt >= (latest.get(session.folder)?.updatedAt ?? 0)) latest.set(session.folder, session);
  }
  return new Set([...live, ...[...latest.values()].map(({ id }) => id)]);
}
