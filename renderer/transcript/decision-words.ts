import type { Decider, Decision } from '../../shared/audit.ts';

const ALLOWED: Record<Decider, string> = {
  person: 'Allowed by you',
  'built-in': 'Harmless',
  grant: 'Allowed for session',
  unattended: 'Allowed unattended',
  agent: 'Allowed by the agent',
  gatehouse: 'Allowed',
};
const DENIED: Record<Decider, string> = {
  person: 'Denied by you',
  'built-in': 'Denied',
  grant: 'Denied',
  unattended: 'Denied unattended',
  agent: 'Denied by the agent',
  gatehouse: 'Denied by Gatehouse',
};

export function decisionWords({ outcome, by }: Decision): string {
  if (outcome === 'allowed') return ALLOWED[by];
  if (outcome === 'denied') return DENIED[by];
  return { withdrawn: 'Withdrawn', expired: 'Expired', unreviewed: 'Unreviewed' }[outcome];
}
