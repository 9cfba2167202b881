import type { UpdateOutcome } from '../../shared/changes.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isBusy, isLive } from '../../shared/session.ts';
import { plural } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { sessionsSharing } from '../sessions/restore-notices.ts';

/** Pull, or Update from base. The agents that work in the folder are told with their next message. */
export async function updateFolder(core: Core, id: string, from: 'remote' | 'base'): Promise<UpdateOutcome> {
  const { supervisor, updates, tracker } = core;
  const session = supervisor.session(id);
  const { folder } = session;
  if (supervisor.running().some((each) => each.folder === folder && isBusy(each.state)))
    throw new ProblemError({
      message: 'An agent is at work in this folder, and its files would change under it.',
      hint: 'Let it finish, or interrupt it, then try again.',
    });
  const outcome = await (from === 'remote'
    ? updates.pull(folder)
    : updates.updateFromBase(folder, tracker.baseOf(session)));
  if (outcome.kind === 'conflicts' || outcome.commits === 0) return outcome;
  const source = from === 'remote' ? 'the remote' : 'its base';
  const note = `[Gatehouse: the user merged ${plural(outcome.commits, 'commit')} from ${source} into this branch. Read a file again before you rely on it.]`;
  for (const { id: each, state, pendingNote } of sessionsSharing(supervisor.all(), folder))
    if (each === id || isLive(state))
      await supervisor.change(each, { pendingNote: [pendingNote, note].filter(Boolean).join('\n') });
  return outcome;
}
