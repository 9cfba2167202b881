import type { Action, ToolCall } from '../../shared/action.ts';
import type { Billing, Capabilities, Detection, SlashCommand } from '../../shared/agent.ts';
import type { StartupEntry } from '../../shared/launch.ts';
import type { Problem } from '../../shared/problem.ts';
import type { BackgroundTask, Todo } from '../../shared/progress.ts';
import type { FieldValues, Question } from '../../shared/question.ts';
import type { Review } from '../../shared/review.ts';
import type { ImportableRule } from '../../shared/rules.ts';
import type { Usage } from '../../shared/session.ts';
import type { NoticeItem, TurnItem } from '../../shared/transcript.ts';
import type { Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Environment } from '../process/run-program.ts';
import type { Spawner } from '../process/spawner.ts';
import type { SandboxEntrance } from '../sandbox/entrance.ts';

export interface ToolEnd {
  type: 'tool-end';
  id: string;
  outcome: 'done' | 'failed' | 'denied' | 'cancelled';
  output?: string;
  /** True when the tool did its work, or tried to. */
  ran: boolean;
  /** True when something changed the call after the gate saw it. */
  altered?: boolean;
  /** True when the call has returned and its work goes on, until a `background-end`. */
  continues?: boolean;
}

/** What every agent says, in one vocabulary. Events may be late or repeated; `exit` is the last. */
export type AgentEvent =
  | { type: 'ready'; billing?: Billing }
  /** All that the adapter needs to resume later. Nobody else reads it. */
  | { type: 'resume-token'; token: string | undefined }
  /** Just before `turn-end`: a resume token that takes up a copy of the conversation as it is now. */
  | { type: 'mark'; token: string }
  /** Before `ready`: the copy that the resume token asks for cannot be made, and the agent starts with no memory. */
  | { type: 'fork-failed'; detail?: string }
  | { type: 'model'; name: string }
  | { type: 'busy' }
  /** A sign of life that shows nothing, such as a tool's arguments streaming in. */
  | { type: 'alive' }
  /** All that runs in the background now. */
  | { type: 'background'; tasks: Omit<BackgroundTask, 'since'>[] }
  | { type: 'background-end'; id: string; outcome: ToolEnd['outcome']; output?: string }
  /** The whole list. `callId` is the call that wrote it. */
  | { type: 'todos'; todos: Todo[]; callId?: string }
  /** Adds an entry or changes one. Without `change`, it removes it. */
  | { type: 'todo'; id: string; change?: Partial<Todo>; callId: string }
  | { type: 'idle' }
  | { type: 'prompt-taken'; id: string }
  | { type: 'text'; id: string; channel: 'reply' | 'thinking'; delta: string; subagent?: string }
  | { type: 'text-end'; id: string }
  /** `revised` replaces what was said of the call before. */
  | { type: 'tool-start'; call: ToolCall; revised?: boolean }
  /** The call goes on after its turn has ended. */
  | { type: 'tool-background'; id: string }
  | ToolEnd
  /** Use since the last such event. */
  | { type: 'usage'; usage: Usage }
  | { type: 'context'; used: number; size: number }
  | { type: 'context-lost'; cause: 'compact' | 'clear' }
  | { type: 'commands'; commands: SlashCommand[] }
  /** A usage limit was reached. */
  | { type: 'limit'; resetsAt?: number }
  | { type: 'turn-end'; outcome: TurnItem['outcome'] }
  | { type: 'notice'; level: NoticeItem['level']; problem: Problem }
  | { type: 'activity'; text: string | undefined }
  /** The agent has entered its own plan mode unasked. */
  | { type: 'planning' }
  /** The agent has entered or left a worktree. */
  | { type: 'moved'; folder: string }
  /** `problem` is absent for a clean exit. `startAfresh` asks for a new process, once the resume token is mended. */
  | { type: 'exit'; problem?: Problem; startAfresh?: boolean };

export interface Refusal {
  allow: false;
  /** For the model to read. */
  reason: string;
  /** The person's denial is `bare` or `explained`, the gate's is `automatic`, and a request that lapsed is `void`. */
  kind: 'bare' | 'explained' | 'automatic' | 'void';
}
/**
 * A `ticket` comes with a command that may leave the sandbox. The shim knows that command by its call's id or its exact
 * text. An agent that passes on neither must put the ticket into the command.
 */
export type Verdict = { allow: true; ticket?: string } | Refusal;
export type Reply = { allow: true; values: FieldValues } | Refusal;

export interface ApprovalOptions {
  /** Aborted when the agent stops waiting for the answer. */
  signal: AbortSignal;
  /** Why the agent wants a person even for a call that the gate would allow. */
  forceAskReason?: string;
  /** True for the one retry of a call whose review the person overrode. */
  overridden?: boolean;
}

/** The adapter's view of its session. Each answer is on disk before its promise resolves, and none rejects. */
export interface AgentHost {
  emit(event: AgentEvent): void;
  /** Decides at once what needs no waiting. After `ask`, the adapter calls `approve`. */
  screen(call: ToolCall): Promise<Verdict | 'ask'>;
  approve(call: ToolCall, options: ApprovalOptions): Promise<Verdict>;
  ask(question: Question, signal: AbortSignal): Promise<Reply>;
  usesOwnReviewer(): boolean;
  /** Reports a step of the agent's own review. Resolves true if the person overrides it. */
  reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean>;
}

/** What an adapter is handed to find and start its CLI. */
export interface AgentEnvironment {
  spawner: Spawner;
  env: Environment;
  /** The program that the settings name, instead of the one on PATH. */
  configuredPath?: string;
  log: Log;
}

export interface StartOptions extends AgentEnvironment {
  folder: string;
  model?: string;
  effort?: string;
  resumeToken?: string;
  /** Present when every command must start through the sandbox. */
  sandbox?: SandboxEntrance;
}

/** One question for a model, with no tools and no memory. */
export interface OneShot extends AgentEnvironment {
  /** An empty folder. */
  folder: string;
  model?: string;
  instructions: string;
  input: string;
  schema: object;
  signal: AbortSignal;
  onUsage(usage: Usage): void;
}

export interface Prompt {
  id: string;
  text: string;
  /** True for text that the person did not type here: the CLI must not expand `@file` in it. */
  literal?: boolean;
  /** `data` is base64. */
  images?: { mimeType: string; data: string }[];
}

/** Each takes the id of a task from a `background` event. */
export interface BackgroundControl {
  /** The end of what a command has printed. */
  output(id: string): Promise<string>;
  stop(id: string): Promise<void>;
}

export interface Connection {
  background?: BackgroundControl;
  /** Only after `ready`. */
  send(prompt: Prompt): void;
  interrupt(): void;
  /** Applies from the next turn at the latest. */
  setModel(model: string): Promise<void>;
  /** Likewise. Without a level, the agent's default. */
  setEffort?(effort: string | undefined): Promise<void>;
  /** For an agent with `ownPlanMode`. It applies to a prompt that is sent straight after it. */
  setPlanning?(on: boolean): void;
  /** Ends the agent and its children. `exit` follows, with this problem. */
  stop(problem?: Problem): void;
}

/** One kind of agent. It translates, and leaves every decision about a call to the gate. Expected failures reject with a ProblemError. */
export interface Adapter {
  id: string;
  name: string;
  capabilities: Capabilities;
  /** Why a message must not reach the agent, if it must not. */
  refuseMessage?(text: string): Problem | undefined;
  detect(environment: AgentEnvironment): Promise<Detection>;
  /** Resolves with the model's answer, unchecked. Rejects if the model tries to use a tool. */
  askOnce?(question: OneShot): Promise<unknown>;
  /** For an agent that is a script: the guardian's verdict on its own calls, which then needs no account either. */
  scriptedVerdict?(action: Action): unknown;
  /** The permission rules in the agent's own settings, where they are in our syntax. */
  ownRules?(environment: AgentEnvironment, repoPaths: string[]): Promise<ImportableRule[]>;
  /** What the agent would run from this folder as it starts, without asking. */
  startupCode(folder: string): Promise<StartupEntry[]>;
  /** Resolves once the agent can be stopped, which is before it is ready. */
  start(options: StartOptions, host: AgentHost): Promise<Connection>;
}

/** What the core lends to an adapter that has no CLI, and plays the agent itself. */
export interface AdapterTools {
  clock: Clock;
  git: (folder: string, args: string[]) => Promise<string>;
}
