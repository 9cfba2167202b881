import type { Decider, Decision } from '../../shared/audit.ts';
import { PLACE_NAMES } from '../sandbox/labels.ts';
import { capitalised, formatDuration } from '../ui/format.ts';

const NOTICEABLE_WAIT_MS = 500;

export const DECIDER_NAMES: Record<Decider, string> = {
  person: 'you',
  rule: 'a rule',
  grant: 'a session rule',
  'built-in': 'the built-in list',
  guardian: 'the guardian',
  unattended: 'Unattended mode',
  reviewer: "the agent's reviewer",
  agent: 'the agent',
  gatehouse: 'Gatehouse',
  sandbox: 'the sandbox',
};

export function deciderOf({ by, who }: Decision): string {
  if (!who || by === 'unattended') return DECIDER_NAMES[by];
  return by === 'person' ? `you, on ${who}` : who;
}

export function decisionLabel(decision: Decision): string {
  const { outcome, by } = decision;
  if (by === 'built-in') return 'Harmless';
  if (by === 'sandbox' && outcome === 'allowed') return PLACE_NAMES.contained;
  return outcome === 'allowed' || outcome === 'denied'
    ? `${capitalised(outcome)} by ${deciderOf(decision)}`
    : capitalised(outcome);
}

export function decisionLabelWithWait(decision: Decision): string {
  const waited = decision.waitedMs >= NOTICEABLE_WAIT_MS && decision.by !== 'sandbox';
  return decisionLabel(decision) + (waited ? ` after ${formatDuration(decision.waitedMs)}` : '');
}

/** For a row, which also says that a call was contained when someone else allowed it. */
export function allowedLabel(decision: Decision): string {
  const label = decisionLabelWithWait(decision);
  return decision.place === 'contained' && decision.by !== 'sandbox' ? `${PLACE_NAMES.contained} · ${label}` : label;
}
