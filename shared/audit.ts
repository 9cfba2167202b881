import type { Action, RiskLevel } from './action.ts';
import type { Question } from './question.ts';

export type Decider = 'person' | 'built-in' | 'grant' | 'unattended' | 'reviewer' | 'agent' | 'gatehouse';

export interface Decision {
  /** `withdrawn`: the agent stopped asking. `expired`: the agent ended. `unreviewed`: it ran without an allow. */
  outcome: 'allowed' | 'denied' | 'withdrawn' | 'expired' | 'unreviewed';
  by: Decider;
  /** Which rule, or which reviewer. */
  who?: string;
  reason?: string;
  waitedMs: number;
}

export type LaunchCheck = 'location' | 'git' | 'capacity' | 'duplicate' | 'mode' | 'trust';

export type AuditSubject =
  | { kind: 'launch'; check: LaunchCheck }
  | { kind: 'call'; tool: string; action: Action; risk?: RiskLevel }
  | { kind: 'question'; question: Question };

export interface AuditEntry {
  id: string;
  at: number;
  /** Absent for a launch that was refused. */
  sessionId?: string;
  agentId: string;
  repoPath: string;
  subject: AuditSubject;
  /** Absent while the request waits. */
  decision?: Decision;
}
