import { type Action, actionInWords, type RiskLevel } from './action.ts';
import type { Question } from './question.ts';
import type { Place } from './sandbox.ts';
import type { Mode } from './session.ts';

export const DECIDERS = [
  'person',
  'rule',
  'grant',
  'built-in',
  'guardian',
  'unattended',
  'reviewer',
  'agent',
  'gatehouse',
  'sandbox',
] as const;
export type Decider = (typeof DECIDERS)[number];

/** `withdrawn`: the agent stopped asking. `expired`: the agent ended. `unreviewed`: it ran without an allow. */
export const OUTCOMES = ['allowed', 'denied', 'unreviewed', 'withdrawn', 'expired'] as const;

export interface Decision {
  outcome: (typeof OUTCOMES)[number];
  by: Decider;
  /** Which rule, or which reviewer. */
  who?: string;
  reason?: string;
  /** Where an allowed call ran. Absent with the sandbox off, and for calls that are neither commands nor local. */
  place?: Place;
  waitedMs: number;
}

export type LaunchCheck = 'location' | 'git' | 'capacity' | 'duplicate' | 'mode' | 'sandbox' | 'trust';

export type AuditSubject =
  /** Also a later change to the mode or the sandbox. `mode` is the one in force afterwards. */
  | { kind: 'launch'; check: LaunchCheck; mode?: Mode }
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

export interface AuditFilter {
  text?: string;
  repoPath?: string;
  agentId?: string;
  sessionId?: string;
  kind?: AuditSubject['kind'];
  outcome?: Decision['outcome'];
  by?: Decider;
  /** Calls that ran in one place, or connections from inside the sandbox. */
  sandbox?: Place | 'network';
  since?: number;
}

/** An entry as a list shows it. The exact action is loaded on demand. */
export interface AuditRow extends Omit<AuditEntry, 'subject'> {
  position: number;
  kind: AuditSubject['kind'];
  summary: string;
  risk?: RiskLevel;
}

export const AUDIT_PAGE = 100;

export function subjectInFull(subject: AuditSubject, withDiffs = true): string {
  if (subject.kind === 'call') return actionInWords(subject.action, withDiffs);
  if (subject.kind === 'launch') return `Launch check: ${subject.check}`;
  const { question } = subject;
  if (question.kind === 'plan') return `Plan: ${question.plan}`;
  return [question.message, ...(question.kind === 'form' ? question.fields.map(({ label }) => label) : [question.url])]
    .filter(Boolean)
    .join(' ');
}
