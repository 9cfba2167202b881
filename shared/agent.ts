import type { Problem } from './problem.ts';

export interface Billing {
  kind: 'api-key' | 'subscription' | 'provider' | 'free';
  label: string;
}

export interface Model {
  id: string;
  name: string;
  description?: string;
}

/** What the window may assume about an agent. It never looks at the agent's name. */
export interface Capabilities {
  /** A script plays the agent; there is no model. */
  scripted: boolean;
}

export interface Detection {
  state: 'checking' | 'ready' | 'signed-out' | 'unusable' | 'missing';
  path?: string;
  version?: string;
  billing?: Billing;
  models: Model[];
  problem?: Problem;
}

export interface AgentStatus extends Detection {
  id: string;
  name: string;
  capabilities: Capabilities;
}
