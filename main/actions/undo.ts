import { ProblemError } from '../../shared/problem.ts';
import { plural } from '../../shared/text.ts';
import type { Core } from '../core.ts';

const MOST_NAMED = 50;

/** Puts the working tree back to before a checkpoint, and leaves a note for every agent that works in it. */
export async function undo(
  { supervisor, checkpoints, repos }: Pick<Core, 'supervisor' | 'checkpoints' | 'repos'>,
  { sessionId, checkpointId, seen }: { sessionId: string; checkpointId: string; seen: string },
): Promise<void> {
  const session = supervisor.session(sessionId);
  const sharing = supervisor.running().filter(({ folder }) => folder === session.folder);
  if (sharing.some(({ state }) => state !== 'idle' && state !== 'starting'))
    throw new ProblemError({
      message: 'An agent is at work in this folder.',
      hint: 'Let it finish or interrupt it, then restore.',
    });
  const { undone, files } = await checkpoints.restore(session, checkpointId, seen);
  repos.refresh([session.repoPath]);

  const what = undone.kind === 'turn' ? `the turn ${JSON.stringify(undone.label)}` : 'an earlier restore';
  const names = files.slice(0, MOST_NAMED).map(({ path, change }) => `${JSON.stringify(path)} (${change})`);
  const word = `[Gatehouse: the user restored the working tree to how it was before ${what}. This changed ${plural(files.length, 'file')}: ${names.join(', ')}. Commits were not touched. Read a file again before you rely on it.]`;
  // An agent chose these names, and its CLI would read any file that follows an @ without asking.
  const inert = word.replaceAll('@', '\\u0040');
  for (const id of new Set([sessionId, ...sharing.map((each) => each.id)])) {
    await supervisor.change(id, {
      pendingNote: [supervisor.session(id).pendingNote, inert].filter(Boolean).join('\n'),
    });
    await supervisor.note(id, {
      message: `Restored ${plural(files.length, 'file')} to before ${what}.`,
      hint: 'The agent is told with your next message.',
    });
  }
}
