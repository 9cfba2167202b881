import type { Decider, Decision } from '../../shared/audit.ts';

const ALLOWED: Record<Decider, string> = {
  person: 'Allowed by you',
  'built-in': 'Harmless',
  grant: 'Allowed for session',
  unattended: 'Allowed unattended',
  agent: 'Allowed by the agent',
  reviewer: 'Allowed by the reviewer',
  gatehouse: 'Allowed',
};
const DENIED: Record<Decider, string> = {
  person: 'Denied by you',
  'built-in': 'Denied',
  grant: 'Denied',
  unattended: 'Denied unattended',
  agent: 'Denied by the agent',
  reviewer: 'Denied by the reviewer',
  gatehouse: 'Denied by Gatehouse',
};

export function decisionWords({ outcome, by, who }: Decision): string {
  if (by === 'reviewer' && who) return `${outcome === 'allowed' ? 'Allowed' : 'Denied'} by ${who}`;
  if (outcome === 'allowed') return ALLOWED[by];
  if (outcome === 'denied') return DENIED[by];
  return { withdrawn: 'Withdrawn', expired: 'Expired', unreviewed: 'Unreviewed' }[outcome];
}
