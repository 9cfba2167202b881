import type { RuleRef } from './rules.ts';

export const SUGGESTION_DAYS = 7;
export const PREVIEW_DAYS = 30;

/** A rule that would have allowed `spared` calls which asked lately, and none that were denied. */
export interface RuleSuggestion {
  rule: RuleRef;
  spared: number;
}

export type CallOutcome = 'allowed' | 'asks' | 'denied';

/** Past calls that did the same thing, and what the gate would do with them without and with a rule. */
export interface ChangedCall {
  /** The latest of them. */
  auditId: string;
  summary: string;
  count: number;
  before: CallOutcome;
  after: CallOutcome;
  /** True if the person denied any of them. */
  wasDenied: boolean;
}

export interface RulePreview {
  /** How many past calls were looked at. */
  examined: number;
  /** Those that the person denied come first, and then the most frequent. */
  changed: ChangedCall[];
}
