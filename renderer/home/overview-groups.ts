import type { Need } from '../../shared/needs.ts';
import { isLive, type Session } from '../../shared/session.ts';
import { shownState } from '../session/labels.ts';

type Group = 'Waiting for you' | 'Running' | 'Idle' | 'Earlier';

function groupOf(session: Session, need?: Need): Group {
  const state = shownState(session);
  const isRunning = isLive(state) && state !== 'idle';
  // News of a pull request can wait while the agent is at work, perhaps on just that.
  if (need && !(isRunning && need.kind === 'pull')) return 'Waiting for you';
  if (isRunning) return 'Running';
  if (state === 'idle' && session.setUp) return 'Waiting for you';
  return state === 'idle' ? 'Idle' : 'Earlier';
}

/** `sessions` are oldest first. `needs` has each session's most pressing entry of Needs you. */
export function overviewGroups(sessions: Session[], needs: ReadonlyMap<string, Need>): Record<Group, Session[]> {
  const groups: Record<Group, Session[]> = { 'Waiting for you': [], Running: [], Idle: [], Earlier: [] };
  for (const session of sessions.toReversed())
    if (!session.archived) groups[groupOf(session, needs.get(session.id))].push(session);
  // Those that run keep their order, or each step would shuffle them.
  for (const rows of [groups['Waiting for you'], groups.Idle, groups.Earlier])
    rows.sort((a, b) => b.updatedAt - a.updatedAt);
  return groups;
}
