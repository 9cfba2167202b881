// Changes to a session that the person makes while it runs, or before it is resumed.
import { randomUUID } from 'node:crypto';
import { ProblemError } from '../../shared/problem.ts';
import { reviewerWarning } from '../../shared/review.ts';
import { isBusy, type Mode } from '../../shared/session.ts';
import type { Core } from '../core.ts';
import { whyModeUnavailable } from '../sessions/launch/checks.ts';

type Parts = Pick<Core, 'supervisor' | 'settings' | 'agents' | 'store' | 'clock'>;

export async function changeMode(
  { supervisor, settings, agents, store, clock }: Parts,
  id: string,
  mode: Mode,
): Promise<void> {
  const session = supervisor.session(id);
  const { agentId, repoPath, state } = session;
  const { capabilities } = agents.adapter(agentId);
  if (mode === session.mode) return;
  const obstacle = whyModeUnavailable({ ...session, mode }, settings.values, capabilities);
  if (obstacle) throw new ProblemError({ message: obstacle });
  // The agent learns who reviews as a turn starts, and the mode on screen must be the mode in force.
  if ((mode === 'reviewer' || session.mode === 'reviewer') && isBusy(state))
    throw new ProblemError({
      message: `${capabilities.ownReviewer} can be switched only between turns.`,
      hint: 'Interrupt first.',
    });
  const decision = {
    outcome: 'allowed',
    by: 'person',
    reason: `The mode was changed to ${mode}.`,
    waitedMs: 0,
  } as const;
  await store.tables.audit.put({
    id: randomUUID(),
    at: clock.now(),
    sessionId: id,
    agentId,
    repoPath,
    subject: { kind: 'launch', check: 'mode' },
    decision,
  });
  await supervisor.change(id, { mode });
  if (mode === 'reviewer') await supervisor.note(id, reviewerWarning(capabilities), 'warning');
  await supervisor.runner(id)?.gate.reconsider();
}

export async function changeModel({ supervisor }: Parts, id: string, model: string): Promise<void> {
  await supervisor.runner(id)?.setModel(model);
  await supervisor.change(id, { model, activeModel: model });
}
