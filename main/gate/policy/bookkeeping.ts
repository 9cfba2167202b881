import type { Action, ToolPurpose } from '../../../shared/action.ts';

/** Tools that change nothing outside the conversation. A sub-agent's own calls come to the gate one by one. */
const BOOKKEEPING: ReadonlySet<ToolPurpose | undefined> = new Set<ToolPurpose>([
  'notes',
  'planning',
  'discovery',
  'waiting',
  'background-task',
  'subagent',
]);

export const isBookkeeping = (action: Action): boolean => action.kind === 'other' && BOOKKEEPING.has(action.purpose);
