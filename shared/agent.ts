import type { Action } from './action.ts';
import type { Problem } from './problem.ts';

export interface Billing {
  kind: 'api-key' | 'subscription' | 'provider' | 'free';
  label: string;
}

export interface Model {
  id: string;
  name: string;
  description?: string;
  /** Its levels of reasoning effort, lowest first. */
  efforts?: string[];
  defaultEffort?: string;
}

/** What the window may assume about an agent. It never looks at the agent's name. */
export interface Capabilities {
  /** A script plays the agent; there is no model. */
  scripted?: boolean;
  /** Kinds of call that the agent can run without submitting them to the gate. */
  neverSubmits: Action['kind'][];
  denialEndsTurn: boolean;
  /** Its commands can be made to run in the sandbox. */
  canSandbox?: boolean;
  /** It takes up a message in the middle of a turn. */
  steers?: boolean;
  /** It has a plan mode, in which it puts its plan to the person by itself. */
  ownPlanMode?: boolean;
  /** It carries out `/clear` by itself. */
  ownClear?: boolean;
  /** The sessions that its CLI has saved can be listed and imported. */
  canImport?: boolean;
  /** The command of a CLI that can take up one of its sessions in a terminal. */
  resumesAs?: string;
  /** It can serve as the guardian. */
  canReview?: boolean;
  /** The name of the agent's own reviewer, if it has one that can take the gate's place. */
  ownReviewer?: string;
  /** What the person should know before relying on the gate with this agent. */
  limits: string[];
}

export interface SlashCommand {
  name: string;
  description?: string;
}

export interface Detection {
  state: 'checking' | 'ready' | 'signed-out' | 'unusable' | 'missing';
  path?: string;
  version?: string;
  billing?: Billing;
  models: Model[];
  /** The levels of reasoning effort of the model that it uses by default. */
  efforts?: string[];
  takesImages?: boolean;
  problem?: Problem;
}

/** The levels of reasoning effort that can be chosen with a model. */
export const effortsOf = (agent: Detection | undefined, model: string | undefined): string[] =>
  agent?.models.find(({ id }) => id === model)?.efforts ?? agent?.efforts ?? [];

export interface AgentStatus extends Detection {
  id: string;
  name: string;
  capabilities: Capabilities;
}
