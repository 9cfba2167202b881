// Changes to a session that the person makes while it runs, or before it is resumed.
import { effortsOf } from '../../shared/agent.ts';
import { ProblemError } from '../../shared/problem.ts';
import { reviewerWarning } from '../../shared/review.ts';
import { isBusy, type Mode } from '../../shared/session.ts';
import type { Core } from '../core.ts';
import { checkEntry } from '../sessions/record/check-entry.ts';
import { whyModeUnavailable } from '../sessions/launch/checks.ts';
import { requireEffort } from '../sessions/launch/effort.ts';
import { PLANNING_ENDED } from '../sessions/run/planner.ts';

type Parts = Pick<Core, 'supervisor' | 'settings' | 'agents' | 'store' | 'clock'>;

export async function changeMode(
  { supervisor, settings, agents, store, clock }: Parts,
  id: string,
  mode: Mode,
): Promise<void> {
  const session = supervisor.session(id);
  const { agentId, state } = session;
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
  if (mode === 'reviewer' && (session.sandbox || session.sandboxNext))
    throw new ProblemError({
      message: `${capabilities.ownReviewer} takes the gate's place, and the sandbox needs the gate.`,
      hint: 'Switch the sandbox off first.',
    });
  const decision = { outcome: 'allowed', by: 'person', reason: `The mode was changed to ${mode}.` } as const;
  await store.tables.audit.put(checkEntry({ ...session, mode }, 'mode', decision, clock.now()));
  await supervisor.change(id, { mode });
  if (mode === 'reviewer') await supervisor.note(id, reviewerWarning(capabilities), 'warning');
  await supervisor.runner(id)?.gate.reconsider();
}

export async function changeSandbox(
  { supervisor, agents, sandboxAccess, store, clock }: Parts & Pick<Core, 'sandboxAccess'>,
  id: string,
  on: boolean,
): Promise<void> {
  const before = supervisor.session(id);
  if (on === (before.sandboxNext ?? before.sandbox ?? false)) return;
  if (on) await sandboxAccess.require(before, agents.adapter(before.agentId));
  const decision = {
    outcome: 'allowed',
    by: 'person',
    reason: `The sandbox was switched ${on ? 'on' : 'off'}.`,
  } as const;
  await store.tables.audit.put(checkEntry(before, 'sandbox', decision, clock.now()));
  const { sandbox = false } = supervisor.session(id);
  await supervisor.change(
    id,
    supervisor.runner(id)
      ? { sandboxNext: on === sandbox ? undefined : on }
      : { sandbox: on || undefined, sandboxNext: undefined },
  );
  supervisor.runner(id)?.applySandbox();
}

export async function changeModel({ supervisor, agents }: Parts, id: string, model: string): Promise<void> {
  await supervisor.runner(id)?.setModel(model);
  await supervisor.change(id, { model, activeModel: model });
  const { agentId, effort } = supervisor.session(id);
  if (!effort) return;
  const agent = await agents.detection(agents.adapter(agentId));
  const usual = agent.models.find((each) => each.id === model)?.defaultEffort;
  const kept = effortsOf(agent, model).includes(effort) ? effort : usual;
  // Some agents drop the effort with the model, so it is set again. An agent may learn only now that this one has none.
  const taken = await supervisor
    .runner(id)
    ?.setEffort(kept)
    .then(
      () => true,
      () => false,
    );
  await supervisor.change(id, { effort: taken === false ? undefined : kept });
}

export async function changeEffort({ supervisor, agents }: Parts, id: string, effort: string): Promise<void> {
  const { agentId, activeModel, model = activeModel } = supervisor.session(id);
  requireEffort(await agents.detection(agents.adapter(agentId)), model, effort);
  await supervisor.runner(id)?.setEffort(effort);
  await supervisor.change(id, { effort });
}

export async function changePlanning(
  { supervisor, agents, store, clock }: Parts,
  id: string,
  on: boolean,
): Promise<void> {
  const session = supervisor.session(id);
  const { capabilities } = agents.adapter(session.agentId);
  if (on === (session.planning ?? false)) return;
  // A turn that has begun with the agent's own reviewer does not come to the gate.
  if (on && session.mode === 'reviewer' && isBusy(session.state))
    throw new ProblemError({
      message: `With ${capabilities.ownReviewer}, planning can begin only between turns.`,
      hint: 'Interrupt first.',
    });
  const decision = { outcome: 'allowed', by: 'person', reason: `Planning was switched ${on ? 'on' : 'off'}.` } as const;
  await store.tables.audit.put(checkEntry(session, 'mode', decision, clock.now()));
  const notes = (supervisor.session(id).pendingNote?.split('\n') ?? []).filter((note) => note !== PLANNING_ENDED);
  if (!on && !capabilities.ownPlanMode && session.title) notes.push(PLANNING_ENDED);
  await supervisor.change(id, { planning: on || undefined, pendingNote: notes.join('\n') || undefined });
  await supervisor.runner(id)?.applyPlanning();
}
